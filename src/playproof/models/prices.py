"""What a paid service charges, from the table that ships inside genai-prices. The table is never updated online."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def price(provider: str, model: str, **tokens: int) -> "PriceCalculation | None":
    from genai_prices import Usage, calc_price

    try:
        return calc_price(Usage(**tokens), model, provider_id=provider)
    except (LookupError, ValueError):  # An unknown model, or counts that contradict each other.
        return None
