"""A preset's schedule under the real `jarvis up`."""

from datetime import UTC, datetime, timedelta

from tests.journeys.platform import running_platform, wait_for


def test_a_schedule_writes_and_delivers_a_brief(home):
    # One preset for each of the next minutes, since nobody knows how soon the daemon will be up.
    for minutes in range(1, 5):
        hour = datetime.now(UTC) + timedelta(minutes=minutes)
        preset = f'title = "Visas"\nlanguage = "en"\nkeywords = ["visa"]\ntime_zone = "UTC"\nhour = "{hour:%H:%M}"\n'
        (home.folder("presets") / f"visas-{minutes}.toml").write_text(preset, encoding="utf-8")
    with running_platform(home):
        sent = wait_for(lambda: list(home.root.glob("messages/*-brief-*.txt")), "a scheduled brief", seconds=420)
    assert "Nothing recent is held on this topic." in sent[0].read_text(encoding="utf-8")
