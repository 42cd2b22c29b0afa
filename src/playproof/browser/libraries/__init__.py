"""Stands in for the CDNs that games load libraries from, with packages from the user's npm registry."""

from playproof.browser.libraries.cache import LibraryCache, LibraryFile
from playproof.browser.libraries.package import NoSuchLibraryFile, Package
from playproof.browser.libraries.urls import CDN_URL, EXACT_URL, THREE_TEXTURE

__all__ = ["CDN_URL", "EXACT_URL", "THREE_TEXTURE", "LibraryCache", "LibraryFile", "NoSuchLibraryFile", "Package"]
