"""The board's temperature and supply, where the kernel reports them."""

from pathlib import Path


def temperature_c(root: Path = Path("/")) -> float | None:
    try:
        return int((root / "sys/class/thermal/thermal_zone0/temp").read_text()) / 1000
    except (OSError, ValueError):
        return None


def low_voltage(root: Path = Path("/")) -> bool:
    """Say whether the Pi's `rpi_volt` sensor finds the supply too weak."""
    return any(path.read_text().strip() == "1" for path in root.glob("sys/class/hwmon/*/in0_lcrit_alarm"))


def available_mb() -> float:
    return int(Path("/proc/meminfo").read_text().partition("MemAvailable:")[2].split()[0]) / 1000
