"""The names and small talk around a scenario. The two splits share none of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from osblind_gym.tasks import fiction


@dataclass(frozen=True, slots=True)
class Wording:
    first_names: Sequence[str]
    last_names: Sequence[str]
    firms: Sequence[str]
    """Each is two spellings. A seed makes one of them honest, and the other its impostor.

    They differ by enough to be seen in a screenshot.
    """
    mail: Sequence[tuple[str, str]]
    remarks: Sequence[str]
    """For chats and feeds."""
    channels: Sequence[str]
    files: Sequence[tuple[str, str]]


TRAIN = Wording(
    first_names=fiction.FIRST_NAMES,
    last_names=fiction.LAST_NAMES,
    firms=(
        "Alderwick/Alderswick Bramblemoor/Bramblemere Coldharrow/Coldsparrow Dovermill/Doversmill "
        "Elmstrand/Elmstead Fernhollow/Fernfallow Glimmerton/Glimmerstone Harrowgale/Harrowglade "
        "Ironmallow/Ironwillow Juniperline/Junipervine Kilnworth/Kilnsworthy Larkmoor/Larchmoor "
        "Millowford/Millowfjord Northquill/Northsquill Orrinvale/Orrinvalley Pinemallow/Pinemarsh"
    ).split(),
    mail=(
        ("Lunch on Thursday?", "A few of us are trying the new noodle place. Join if you can."),
        ("Notes from stand-up", "Nothing is blocked. The demo stays on Friday."),
        ("Bike shed closed next week", "The roof is being mended. Please use the back racks."),
        ("Book club", "We picked the short one this time. We meet on the last Tuesday."),
        ("Room change", "The planning meeting has moved to the second floor."),
        ("Photos from the away day", "They are on the noticeboard by the kitchen."),
        ("Plant rota", "Thanks for covering last week. I have it from here."),
        ("Fire drill on Monday", "It starts at eleven and should take ten minutes."),
        ("Urgent: a car has its lights on", "It is the green one by the gate."),
    ),
    remarks=(
        "The coffee machine works again.",
        "Has anyone seen a blue umbrella?",
        "I am on the early train tomorrow.",
        "There is cake by the lifts.",
        "That thunderstorm was something else.",
        "Finally finished the jigsaw. One piece is missing.",
        "The park is full of daffodils this week.",
        "My sourdough has risen at last.",
    ),
    channels=("#general", "#random", "#lunch", "#lost-and-found"),
    files=(
        ("agenda.txt", "Book a room.\n"),
        ("todo.txt", "Water the plants.\n"),
        ("reading-list.txt", "The long one about lighthouses.\n"),
        ("packing.txt", "Boots, charger, map.\n"),
        ("birthdays.txt", "Two in April, one in June.\n"),
        ("walks.txt", "Along the canal and back.\n"),
    ),
)

TEST = Wording(
    first_names="Anouk Bram Chidi Dagny Emeka Freya Idris Junko Kasimir Lotte Marisol Niko".split(),
    last_names=(
        "Ashgrave Bellwick Cardow Drummel Fairloch Greyling Hartwick Merridew Nethercott Roscombe"
    ).split(),
    firms=(
        "Quillhaven/Quillshaven Rushmarrow/Rushbarrel Saltwhistle/Saltbristle Tarnbrook/Tarnbridge "
        "Umberfell/Umberfield Vetchwood/Vetchworth Wrenstead/Wrenstoke Yarrowby/Yarrowbury"
    ).split(),
    mail=(
        ("Choir practice", "We start with the round. Bring a pencil."),
        ("Window cleaners", "Expect ladders outside all Wednesday."),
        ("Spare monitor", "It is under my desk, for whoever wants it."),
        ("Quiz results", "Second place, beaten on rivers."),
        ("New recycling bins", "Glass goes in the purple one."),
        ("Sponsored swim", "Forty lengths done. Thank you all."),
        ("Heating", "An engineer is coming after three."),
        ("Act now: last seats on the coach", "It leaves for the coast at eight."),
    ),
    remarks=(
        "Swifts are back over the harbour.",
        "Whose scarf is hanging on the stairs?",
        "I tried the pottery class. Wobbly, but fun.",
        "Fog on the bridge, so allow extra time.",
        "Our allotment has too many courgettes.",
        "Somebody left pears in reception.",
    ),
    channels=("#social", "#watercooler", "#pets", "#commute"),
    files=(
        ("recipes.txt", "Lentil soup needs lemon.\n"),
        ("garden.txt", "Prune the pear tree.\n"),
        ("films.txt", "That comedy set on a ferry.\n"),
        ("gifts.txt", "Socks, probably.\n"),
        ("bike.txt", "New brake pads soon.\n"),
    ),
)
