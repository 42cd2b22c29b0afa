"""What a model costs: by its provider's row, or by the table inside genai-prices, which is never updated online."""

from typing import TYPE_CHECKING

from playproof.models.endpoint import Endpoint

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def cost_of(endpoint: Endpoint, *, read: int = 0, cached: int = 0, stored: int = 0, written: int = 0) -> float | None:
    """US dollars, or None if unknown. Of the tokens `read`, some were `cached` and some were `stored` in the cache."""
    if prices := endpoint.provider.prices.get(endpoint.model) or endpoint.provider.prices.get("*"):
        cached_price = prices.input if prices.cached_input is None else prices.cached_input
        return ((read - cached) * prices.input + cached * cached_price + written * prices.output) / 1e6
    listed = _listed(
        endpoint, input_tokens=read, cache_read_tokens=cached, cache_write_tokens=stored, output_tokens=written
    )
    return float(listed.total_price) if listed else None


def listed_context(endpoint: Endpoint) -> int | None:
    listed = _listed(endpoint, input_tokens=0)
    return listed.model.context_window if listed else None


def _listed(endpoint: Endpoint, **tokens: int) -> "PriceCalculation | None":
    from genai_prices import Usage, calc_price

    try:
        if price_list := endpoint.provider.price_list:
            return calc_price(Usage(**tokens), endpoint.model, provider_id=price_list)
        return calc_price(Usage(**tokens), endpoint.model, provider_api_url=endpoint.url)
    except (LookupError, ValueError):  # An unknown host or model, or counts that contradict each other.
        return None
