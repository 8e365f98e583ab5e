"""Which hosts count as this machine, and which addresses a stranger's link may lead to."""

import ipaddress
import socket
from urllib.parse import urlsplit

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Clash, mihomo and sing-box can answer every name from these ranges, and then carry the call to the real host.
_STAND_INS = tuple(map(ipaddress.ip_network, ("198.18.0.0/15", "fc00::/18", "fdfe:dcba:9876::/48")))
_SURELY_PUBLIC = ("example.com", "www.google.com")
_INSIDE_NAMES = {"localhost", "localdomain", "local", "lan", "home", "corp", "internal", "intranet", "private", "arpa"}


def is_loopback(host: str) -> bool:
    """Decided without a name look-up, which would itself leave the machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".") == "localhost"


def host_of(url: str) -> str:
    """Without www. Empty for what is no address."""
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, and a gateway will take the call there.
        carried = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried is not None:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def resolve(host: str) -> list[str]:
    """IPv4 first. Empty if the name is unknown here."""
    try:
        return sorted({str(found[4][0]) for found in socket.getaddrinfo(host, None)}, key=lambda a: (":" in a, a))
    except (OSError, UnicodeError):
        return []


def is_public_name(host: str) -> bool:
    """By its spelling alone: not an address in any notation, nor a name that only a local network gives out."""
    rest, _, last = host.lower().rstrip(".").rpartition(".")
    return bool(rest) and ":" not in host and last[:1].isalpha() and last not in _INSIDE_NAMES


def are_stand_ins(host: str, addresses: list[str]) -> bool:
    """Whether a fake-IP proxy gave these. Some networks really use its range, but none puts public names there."""
    return (
        is_public_name(host)
        and _all_stand_ins(addresses)
        and any(_all_stand_ins(resolve(name)) for name in _SURELY_PUBLIC)
    )


def _all_stand_ins(addresses: list[str]) -> bool:
    return bool(addresses) and all(any(ipaddress.ip_address(a) in pool for pool in _STAND_INS) for a in addresses)
