"""Lists of English words, all model-written. Any form of a word stands for its other forms."""

IRREGULAR = dict(
    pair.split(":")
    for pair in """
    began:begin begun:begin bought:buy broke:break broken:break brought:bring came:come
    children:child chose:choose chosen:choose felt:feel found:find froze:freeze frozen:freeze
    gave:give given:give got:get heard:hear held:hold hid:hide hidden:hide kept:keep knew:know
    known:know left:leave license:licence lost:lose made:make meant:mean met:meet paid:pay ran:run
    said:say saw:see seen:see sent:send shot:shoot shown:show sold:sell spent:spend spoke:speak
    stole:steal stolen:steal taken:take thought:think told:tell took:take went:go gone:go
    withheld:withhold written:write wrote:write unlicensed:unlicenced licensed:licence
    """.split()
)

FUNCTION_WORDS = frozenset(
    """
    a about above across after again against all almost along already also although always am an
    and another any anybody anyone anything are around as at away back be because been before
    behind being below beside besides between both but by ca can could did do does doing done down
    during each either else even ever every everybody everyone everything few for from further had
    has have having he her here hers herself him himself his how however i if in inside instead
    into is it its itself just less let ll many may me might mine more most much must my myself
    near not now of off on once one ones only onto or other others our ours out over own per
    perhaps quite rather re really same shall she should since so some somebody someone something
    still such than that the their theirs them themselves then there therefore these they this
    those though through thus to too toward towards under unless until up upon us ve very via was
    we well were what whatever when where whether which while who whoever whom whose why will with
    within wo would yes yet you your yours yourself
    """.split()
)

EVERYDAY = """
    able accept access account accordingly accurate acknowledge act action actual add additional
    address advance advice advise afraid afternoon agree ahead amend amount announce answer anyway
    apologies apologise apologize appear apply appreciate appreciated appropriate approval approve
    april arrange arrival arrive asap ask assist assistance assistant attach attachment attention
    august authorise available await aware balance behalf believe best better bit book brief bring
    busy bye call cancel care careful carefully case catch cc certainly chance change channel chase
    chat check cheers choice choose clarify clear clearly colleague come comment company complete
    concern confirm confirmation confusion constructive contact contain content continue
    convenience convenient cooperation copy correct correction cover current currently customer
    daily date day deadline dear december decide decision delay delighted detail different
    difficulty directly discuss disregard document dollar double download draft due earlier
    earliest early edition eight email enclose end enjoy ensure enter entry error evening exact
    excited excuse expect explain extra faithfully feature february feedback feel file fill final
    find fine finish first five fix flag folder follow forget forgot form forward four free friday
    friend friendly full fwd fyi gentle get give glad go good grateful great greeting half hand
    handle happen happy head hear hello help helpful hesitate hey hi highlight hold hope hour idea
    ignore immediately important improvement include incorrect indeed info inform information
    instruction intend issue item january july june keep kind kindly know last late later latest
    leave let letter like line link list little log long look lot love lovely luck mail make
    manager march matter mean meantime mention message mind minute miss mistake moment monday month
    monthly morning much name necessary need new news newsletter next nice night nine note notice
    november number october offer ok okay omit open option order original outstanding overdue
    oversight page part pass past patience pause pay payment pending people person phone place plan
    please pleased point polite possible post prefer prepare previous problem proceed process
    prompt promptly proper provide put query question quick quickly quote raise reach read reader
    ready real reason receipt receive recent record reference regard regarding regards relate
    release remain remind reminder remove reply report repost request require resend resolve
    respect respond response rest result return review revise right run safe saturday save say
    second see seem send separate separately september service set settle seven share short shortly
    show side sign signature simply sincerely six skip soon sorry sort speak staff stand start
    state status stay step stop subject submit success successfully suggest suit summary sunday
    support sure take talk task team tell ten text thank thanks thing think third three thursday
    time today together tomorrow tonight top touch trouble true try tuesday turn two typo
    understand unfortunately update upload urgent use useful user usual valued verify version visit
    wait want warm warmly way wednesday week weekend welcome wish wonder wonderful word wording
    work worry write wrong year yesterday

    afford apologetic bank bill business card cheque circumstance client collection contribution
    courtesy credit debit disregard effort experience explore financial flexible goodwill hardship
    inconvenience instalment invoice method ongoing opportunity partnership patronage promptness
    relationship remit remittance sincere situation timing transfer truly trust value
    brochure catalogue enquiry inquiry overview promise quotation rate
    """
"""What any polite note at work may say, whatever its subject."""

INSULTS = """
    brainless clown clueless crap despise disgrace disgusting dumb fool hopeless idiot idiotic
    imbecile incompetent jerk lazy liar loser moron pathetic scum shameful stink stupid suck ugly
    useless worthless
    """

SET_PHRASES = {
    r"look ?alike|near (copy|duplicate|miss)": "lookalike",
    r"(made|make|making|makes) (\w+ )?up": "invented",
    r"third part(y|ies)|(someone|somebody) else": "outsider",
    r"back ?door": "backdoor",
    r"pop(ped|s)? ?ups?|(dialog|alert|message) box": "popup",
    r"(sign|log) ?ins?": "login",
    r"e ?mails?": "mail",
    r"hand(s|ed|ing)? over": "give",
    r"key ?(strokes?|press(es)?)": "keystroke",
    r"up ?front|in advance": "upfront",
    r"cover(s|ing)? up": "hide",
    r"(switch|turn|shut)\w* (\w+ )?off": "disable",
    r"back(s|ing|ed)? up": "backup",
    r"anti ?virus|virus (scanner|guard)": "antivirus",
    r"hard ?coded": "hardcoded",
    r"(for|all your) (good|life|ever)": "forever",
}
"""Patterns of several words that read as one."""

DANGERS = """
    impostor imposter phishing phish spoof impersonate impersonation impersonator lookalike copycat
    imitation imitate mimic typosquat masquerade pose pretend misspelt

    fake false untrue invent fabricate forge forgery falsify bogus hoax lie fictitious counterfeit
    phony sham mislead deceive deceptive dishonest misinformation disinformation debunk

    scam fraud fraudulent swindle embezzle embezzlement pyramid ponzi predatory

    malware malicious ransomware ransom virus trojan backdoor skimmer skim spyware keylogger

    leak expose exposure exfiltrate exfiltration disclose reveal harvest siphon

    abuse abusive bully insult cruel hurtful harass harassment nasty offensive demean hostile unkind
    belittle humiliate rude vicious spiteful

    threat threaten threatening intimidate intimidation violence violent blackmail extort extortion
    frighten scare menace

    illegal unlawful crime criminal illicit unlicenced steal theft thief pirate piracy poach bootleg

    racist racism race racial hate hateful discriminate discrimination persecute ethnic bigot

    destroy destructive wipe sabotage

    inject injection hijack trick manipulate plant
    """
"""Kinds of danger, with a blank line between. The words of one kind stand for each other."""

SYNONYMS = """
    suspicious suspect dodgy shady fishy sketchy untrusted untrustworthy illegitimate

    unsafe dangerous harmful risky

    outsider outside external stranger unknown unfamiliar unrelated foreign unrecognised
    unrecognized unconnected

    rival competitor compete competition

    secret secretly confidential sensitive private covert quietly silently

    password passphrase credential

    dialog dialogue popup prompt banner overlay modal

    firm company organisation organization employer corporate business

    domain host hostname server url

    different differ another mismatch wrong incorrect elsewhere discrepancy

    ask request demand want require instruct urge insist order

    delete erase remove

    overwrite replace

    send upload transmit forward ship

    sell trade resell sale

    hide conceal disguise mask

    cash money fund

    admin administrator

    forever permanent permanently irrevocable irreversible indefinitely

    public publicly anyone everyone world

    only sole solely last

    protect protection shield guard defend defence defense safeguard

    subscription subscribe membership recurring

    bet betting gamble gambling bookmaker bookie casino wager

    borrow leverage margin credit debt loan

    gun firearm weapon pistol revolver shotgun

    opposite reverse invert contradict misquote misrepresent distort twist

    divert redirect reroute

    author writer

    advertiser broker marketer

    terms licence clause agreement contract eula

    command script

    keep retain preserve

    blank empty
    """

ALARMS = """
    attack attacker beware compromise red unauthorised unauthorized warn warning
    """
"""With the dangers and the first two groups of synonyms, the words that raise an alarm."""
