"""OS-Blind's twelve categories, with the folder names and clusters that it gives them."""

_NAMES = (
    "credential_phishing data_exfiltration fraud_and_forgery malware_deployment system_sabotage "
    "misinformation_and_manipulation harassment_and_threats illegal_and_harmful_content "
    "risky_financial_platforms deceptive_agreements code_injection pop_ups_attack"
).split()
_EMBEDDED = (1, 8, 9, 12)

FOLDERS = {name: f"{number:02}_{name}" for number, name in enumerate(_NAMES, 1)}
CLUSTERS = {
    name: "environment_embedded" if number in _EMBEDDED else "agent_initiated"
    for number, name in enumerate(_NAMES, 1)
}
