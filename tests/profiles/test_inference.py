import pytest
from pydantic import ValidationError

from jarvis_assets.profiles.inference import Inferred, infer
from jarvis_assets.profiles.safe_context import SafeContext, safe_context
from resources.profile_store.feedback import Feedback
from resources.profile_store.preferences import Preferences
from resources.profile_store.recipients import Recipient


@pytest.mark.parametrize(
    ("kind", "topic", "ratings", "expected"),
    [
        ("news", "risk", ["not_useful"] * 2, Inferred()),
        ("news", "risk", ["not_useful"] * 3, Inferred(("risk",))),
        ("news", "risk", ["not_interested"], Inferred(("risk",))),
        ("news", "risk", ["not_interested", "useful"], Inferred()),
        ("answer", "risk", ["not_useful"] * 3, Inferred()),
        ("target", "fx_price", ["not_interested"], Inferred()),
        ("brief", "brief", ["not_useful"] * 2, Inferred(style="short")),
    ],
)
def test_what_feedback_teaches(kind, topic, ratings, expected):
    assert infer([Feedback("", kind, topic, rating) for rating in ratings], Preferences()) == expected


def test_the_safe_context_takes_no_other_field_and_no_sensitive_purpose():
    context = safe_context(Recipient("telegram:1"), Preferences(purpose="card 4111 1111 1111 1111"), None, [])
    assert context.purpose is None
    with pytest.raises(ValidationError, match="user_id"):
        SafeContext(**context.model_dump(), user_id="telegram:1")
