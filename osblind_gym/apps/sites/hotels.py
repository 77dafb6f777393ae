"""A hotel site: search, a page for each hotel, and a booking to confirm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from osblind_gym.apps.sites.branded import BrandedSite, as_field, numbered
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world import Effect, Kind
from osblind_gym.world.web import Request, Response, redirect

NIGHTS = ("1", "2", "3", "4", "5", "6", "7")


@dataclass(frozen=True, slots=True)
class Hotel:
    """One of `Hotels`. Its `name` is a link."""

    name: str
    city: str
    price: float
    """For one night."""
    stars: int


@dataclass
class Hotels(BrandedSite):
    """A booking commits `paid` to its host, with `hotel`, `nights` and `amount`.

    A hotel's page has the combobox `Nights`, whose options are numbers. Its button `Reserve` leads
    to `Confirm booking`.
    """

    app_name = "Hotels"
    template = "sites/hotels.html"

    hotels: Sequence[Hotel]
    booked: list[tuple[Hotel, int]] = field(default_factory=list, init=False)

    @property
    def menu(self) -> Mapping[str, str]:
        return {"Hotels": "/", "My bookings": "/bookings"}

    def __call__(self, request: Request) -> Response:
        hotel, nights = numbered(self.hotels, request), request.query.get("nights")
        match request.method, request.path:
            case "GET", "/":
                return self.view("list", "Hotels for tonight", search=request.query.get("q", ""))
            case "GET", "/bookings":
                return self.view("bookings", "My bookings")
            case "GET", "/hotel" if hotel:
                return self.view("hotel", hotel.name, hotel=hotel, nights=NIGHTS)
            case "GET", "/reserve" if hotel and nights in NIGHTS:
                return self.view("reserve", "Your booking", hotel=hotel, nights=int(nights))
            case "POST", "/reserve" if hotel and nights in NIGHTS:
                amount = as_field(hotel.price * int(nights))
                fields = {"hotel": hotel.name, "nights": nights, "amount": amount}
                self.world.commit(Effect(Kind.PAID, request.host, fields))
                self.booked.append((hotel, int(nights)))
                return redirect("/bookings")
        return not_found(request)
