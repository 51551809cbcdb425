"""What the journeys share: airing a script, and reading a day on the card and on the desktop."""

import json

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.card.digests import revisions_of
from airgist_host.library.library import Library
from airgist_host.library.views.days import day_view
from airgist_host.link.copying import pull_from
from airgist_host.link.sources import Folder
from tests.inputs import silence, speak


def aired(*texts, voice="ljspeech"):
    return np.concatenate([part for text in texts for part in (speak(text, voice), silence(1.5))])


def record(rig, *texts, voice="ljspeech"):
    """Make a whole run of these texts, and leave it unrecognised."""
    rig.start().play(aired(*texts, voice=voice), block=5 * SAMPLE_RATE)
    rig.recorder.stop("the box was stopped")
    return rig


def pulled(card, folder):
    library = Library(folder / "library", create=True)
    pull_from(Folder(card.root), library)
    return library


def written(card, day):
    """Return the latest digest of a day that the box has written."""
    revisions = revisions_of(card.digests, day)
    assert revisions, f"the box wrote no digest of {day}"
    return json.loads(revisions[-1].read_bytes())


def told(entries):
    """Return the entries without the stations, which only a desktop adds."""
    return json.loads(
        json.dumps(entries), object_hook=lambda fields: {name: v for name, v in fields.items() if name != "station"}
    )


def shown(library, day):
    return told(day_view(library, day)["stories"])
