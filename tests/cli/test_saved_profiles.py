import stat

import pytest

from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_protocol import Refusal


def test_each_profile_keeps_a_token_for_each_server_in_a_private_file(tmp_path):
    SavedProfile(tmp_path).keep("one:1", Identity("Ann", "secret"))
    SavedProfile(tmp_path).keep("two:2", Identity("Annie", "other"))
    profile = SavedProfile(tmp_path)
    assert [profile.identity(server).token for server in ("one:1", "two:2")] == ["secret", "other"]
    assert SavedProfile(tmp_path, "friend").identity("one:1") is None
    assert stat.S_IMODE(profile.path.stat().st_mode) == 0o600


@pytest.mark.parametrize("held", [b"", b'{"identities": {"one', b"[]", b"\xff\xfe"])
def test_damaged_file_is_reported_and_not_overwritten(tmp_path, held):
    profile = SavedProfile(tmp_path)
    profile.path.parent.mkdir()
    profile.path.write_bytes(held)
    with pytest.raises(Refusal, match="damaged"):
        profile.keep("one:1", Identity("Ann", "secret"))
    assert profile.path.read_bytes() == held


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "x" * 41])
def test_profile_name_cannot_leave_its_folder(tmp_path, name):
    with pytest.raises(Refusal):
        SavedProfile(tmp_path, name)
