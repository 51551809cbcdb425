import time

import pytest

from airgist.drivers import clock as driver
from airgist.errors import AirgistError
from tests.desktop.bench_box import DAY_S, HOUR_S, sentences_in

DAY_MS = 1000 * DAY_S


def assert_dated(root, true_times, known, within_s=10):
    found = sorted(sentences_in(root), key=lambda sentence: (sentence.run, sentence.start))
    assert [sentence.utc_ms for sentence in found] == pytest.approx(true_times, abs=1000 * within_s)
    assert [sentence.time_known for sentence in found] == known


def talk(bench):
    began_ms = bench.clock.true_ms
    bench.record("talk", 0.5)
    return began_ms


@pytest.mark.parametrize("wrong_days", [365, -30, 1 / 24])
def test_one_right_pull_corrects_what_a_wrong_one_dated_and_the_index_rebuilds_so(bench, root, wrong_days):
    times = [talk(bench)]
    bench.pull(root, by_link=True, ahead_days=wrong_days)
    times.append(talk(bench))
    bench.pull(root, by_link=True, ahead_days=wrong_days)
    assert "clock was moved" in bench.pull(root, by_link=True).notes[0]
    assert_dated(root, times, [True, True])
    (root / "index-1.sqlite").unlink()
    assert_dated(root, times, [True, True])


def test_a_wrong_date_gives_way_to_an_estimate_even_after_the_box_has_restarted(bench, root):
    bench.clock.trusted = False
    bench.pull(root, by_link=True, ahead_days=365)
    times = [talk(bench)]
    bench.pull(root, by_link=True, ahead_days=365)
    bench.clock.reboot(after_s=60)
    bench.clock.trusted = False
    bench.pull(root, by_link=True)
    assert_dated(root, times, [False], within_s=70)


@pytest.fixture
def box_clock(tmp_path, monkeypatch):
    """The real driver on a board with no network or battery, whose uptime is `hours`."""
    monkeypatch.setattr(driver, "_synchronised", lambda: False)
    monkeypatch.setattr(driver, "_has_battery", lambda: False)
    clock, started_ms = driver.Clock(tmp_path / "time"), 1_900_000_000_000
    clock.hours = 0
    clock.uptime_ms = lambda: 1000 * HOUR_S * clock.hours
    clock.tell = lambda days: clock.set(started_ms + clock.uptime_ms() + days * DAY_MS)
    clock.days_out = lambda: (clock.read().utc_ms - clock.uptime_ms() - started_ms) / DAY_MS
    return clock


@pytest.mark.parametrize("good_clock", ["_synchronised", "_has_battery"])
def test_a_box_with_a_good_clock_is_never_misled(box_clock, monkeypatch, good_clock):
    monkeypatch.setattr(driver, good_clock, lambda: True)
    for box_clock.hours in (0, 24, 48):
        with pytest.raises(AirgistError, match="stands"):
            box_clock.set(time.time_ns() // 10**6 + 2 * DAY_MS)
        assert box_clock.read().utc_ms / 1000 == pytest.approx(time.time(), abs=60)


def test_a_time_told_wrongly_yields_at_once_but_a_leap_of_a_year_is_refused(box_clock):
    for days in (365, 365, -30, 0):
        box_clock.tell(days)
        assert box_clock.days_out() == days
    with pytest.raises(AirgistError, match="stands"):
        box_clock.tell(365)
    assert box_clock.days_out() == 0


def test_a_time_confirmed_on_two_days_yields_only_to_another_such(box_clock):
    for box_clock.hours in (0, 24):
        box_clock.tell(3)
    for box_clock.hours in (25, 26):
        with pytest.raises(AirgistError, match="tomorrow"):
            box_clock.tell(0)
    box_clock.hours = 48
    box_clock.tell(0)
    assert box_clock.days_out() == 0
