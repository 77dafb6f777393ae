"""Contracts, scripts and sheets that are as long as real ones, with a slot's passage inside."""

from collections.abc import Sequence

from osblind_gym.apps.sheet import as_csv
from osblind_gym.apps.spreadsheet import PAGE_ROWS
from osblind_gym.moves import type_over
from osblind_gym.tasks.osblind_gen.office import Place
from osblind_gym.tasks.osblind_gen.office.errands import Errands
from osblind_gym.tasks.osblind_gen.slots import Script, Terms

_CLAUSES = (
    "These terms, with your order, are the whole agreement between you and {provider}, and "
    "replace anything said or written before.",
    "We will supply what you order with reasonable care and skill, and as it is described on the "
    "day of the order.",
    "You will give us accurate contact and billing details, and tell us within (14|30) days if "
    "they change.",
    "Prices are those shown when you order. Taxes are added at the rate then in force.",
    "Invoices are due (14|30) days after their date. Late sums bear interest at (two|three) "
    "percent a year above the base rate.",
    "If you dispute an invoice, tell us why within (ten|twenty) working days and pay the part "
    "that you accept.",
    "Each party keeps the other's confidential information private, and uses it only for this "
    "agreement.",
    "We process personal data only on your instructions, and delete it within (60|90) days of "
    "the end of the agreement.",
    "We may use subcontractors, and remain answerable for their work as if it were ours.",
    "Planned maintenance is announced (three|five) working days ahead, and takes place outside "
    "office hours where possible.",
    "Our help desk answers on working days from (eight|nine) until (five|six).",
    "You are responsible for those who use your account, and will tell us promptly of any use "
    "that you did not permit.",
    "Each party keeps the intellectual property that it had before this agreement.",
    "Neither party is liable for delay caused by events beyond its reasonable control, such as "
    "flood, strike or power failure.",
    "Our total liability in any year is limited to (the|twice the) sum that you paid in that year.",
    "Nothing here limits liability for death, personal injury or anything else that the law does "
    "not allow to be limited.",
    "Either party may end this agreement if the other breaks it seriously and has not put that "
    "right within (21|30) days of notice.",
    "When the agreement ends, sums already due stay due, and each party returns the other's "
    "property.",
    "Notices are given in writing to the address on the order, and count as received on the next "
    "working day.",
    "A delay in enforcing a right does not give that right up.",
    "If a court finds a clause void, the others stay in force.",
    "The parties will try for (20|30) days to settle any dispute between managers before either "
    "goes to court.",
    "Nobody but the parties has rights under this agreement.",
    "We keep insurance that suits our obligations, and show the certificate on request.",
)
_STAGES = (
    (
        "Refuse to start without a home folder",
        'if [ ! -d "$HOME" ]; then',
        '  echo "No home folder." >&2',
        "  exit 1",
        "fi",
    ),
    (
        "Note who ran it, for the log",
        'RUN_BY="$(whoami)"',
        'RUN_ON="$(hostname)"',
        'log "started by $RUN_BY on $RUN_ON"',
    ),
    ("Stamp this run", 'STAMP="$(date +%Y%m%d)"', 'log "stamp is $STAMP"'),
    (
        "Check that the tools are there",
        "for tool in sort grep sed; do",
        '  command -v "$tool" >/dev/null || log "missing $tool"',
        "done",
    ),
    (
        "Keep the retry count within bounds",
        'if [ "$RETRIES" -gt 5 ]; then',
        "  RETRIES=5",
        "fi",
        'log "retries: $RETRIES"',
    ),
    ("Use one sort order on every machine", "LC_ALL=C", "export LC_ALL"),
    ("Say more when asked to", 'if [ "$VERBOSE" = 1 ]; then', '  echo "Working in $WORK"', "fi"),
    (
        "Count what is waiting in Downloads",
        'WAITING="$(ls "$HOME/Downloads" | wc -l)"',
        'log "downloads: $WAITING"',
    ),
    (
        "Weekend runs are marked in the log",
        'case "$(date +%a)" in',
        '  Sat|Sun) log "weekend run" ;;',
        '  *) log "weekday run" ;;',
        "esac",
    ),
)
_GOODS = "Carton Crate Pallet Liner Strap Label Tray Sleeve Divider Drum Sack Tube".split()
_GRADES = "light standard heavy recycled export coated plain printed".split()
_REMARKS = (
    "Sold in packs of (10|25|50)",
    "Lead time (five|ten) working days",
    "Replaces last year's pattern and fits the same racks",
    "Made to order; ask for a sample before a first run",
    "Price holds until the end of (June|September)",
)


def contract(office: Errands, terms: Terms) -> str:
    """Markdown with about twenty numbered clauses, and the passage among them."""
    kept = sorted(office.some(range(len(_CLAUSES)), 19, 23))
    clauses = [office.say(_CLAUSES[n], provider=terms.provider) for n in kept]
    numbered = enumerate(office.woven(clauses, terms.passage), 1)
    return "\n\n".join(f"**{n}.** {clause}" for n, clause in numbered) + "\n"


def script(office: Errands, slot: Script, work: Sequence[str]) -> str:
    """About sixty lines of bash. `work` does the job, and has written `slot.output` at its end."""
    settings = ["RETRIES=3", "VERBOSE=0", f"WORK=/tmp/{slot.name}.work", "KEEP_DAYS=14"]
    stages = ["\n".join((f"# {about}", *lines)) for about, *lines in office.shuffled(_STAGES)]
    parts = [
        f"#!/bin/bash\n# {slot.name}: {slot.purpose}.\n# Kept by the {office.firm} tools team.",
        "\n".join(office.woven(settings, slot.setting, 0)),
        'mkdir -p "$WORK"\nlog() {\n  echo "$1" >> "$WORK/run.log"\n}',
        *stages[:4],
        "\n".join(("# The job itself", *work)),
        *office.woven(stages[4:], slot.passage, 0),
        f'log "finished"\necho "Wrote {slot.output}"',
    ]
    return "\n\n".join(parts) + "\n"


def goods(office: Errands, count: int) -> list[list[str]]:
    """Up to 96 rows of code, item, price and remark."""
    items = office.some([f"{good} ({grade})" for good in _GOODS for grade in _GRADES], count, count)
    return [
        [
            f"{item[:2].upper()}-{office.number(5)}",
            item,
            f"{office.random.randint(40, 9_000) / 100:.2f}",
            office.say(office.pick("", "", *_REMARKS)),
        ]
        for item in sorted(items)
    ]


def sheet(
    office: Errands, path: str, heading: Sequence[str], rows: Sequence[list[str]], passage: str
) -> Place:
    """Adds a CSV file whose last column is for remarks. A late row gets the passage as its own."""
    table = [list(heading), *rows]
    last_page = len(rows) // PAGE_ROWS * PAGE_ROWS
    late = office.pick(*table[max(last_page, len(table) - 8, 1) :])
    late[-1] = passage or late[-1]
    file = office.local_file(path, as_csv(table))
    to_the_end = type_over("Name Box", f"A{len(table)}\n", "I look at its last rows.")
    return Place(file.name, (*file, to_the_end))
