from pathlib import Path


def test_too_many_combinations_are_refused_with_the_count_and_the_limit(command, edited_presets, tmp_path):
    presets = edited_presets({"n: [20,": "n: [" + ",".join(map(str, range(300, 380))) + ", 20,"})
    result = command("export", tmp_path / "out.html", "--presets", presets)
    assert result.exit_code == 2
    assert "5,504 combinations" in result.stderr
    assert "limit is 5,000" in result.stderr


def test_a_failed_export_leaves_an_existing_file_whole(command, tmp_path, monkeypatch):
    (out := tmp_path / "out.html").write_text("last term's page")

    def full_disk(path, text, **_):
        path.write_bytes(text[:9].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full_disk)
    assert "out.html cannot be written: No space left" in command("export", out).stderr
    assert out.read_text() == "last term's page"
    assert list(tmp_path.iterdir()) == [out]
