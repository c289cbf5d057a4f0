import json

import pytest


@pytest.fixture
def run(command, tmp_path):
    """The command on a frame or a text."""

    def certify_table(table, *flags):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return command("certify-table", tmp_path / "t.csv", *flags)

    return certify_table


@pytest.fixture
def saved(run, command, tmp_path):
    """Its JSON, which must verify."""

    def certificate(table, *flags):
        result = run(table, *flags, "--json")
        assert result.exit_code == 0, result.stderr
        (tmp_path / "saved.json").write_text(result.stdout, encoding="utf-8")
        verified = command("verify", tmp_path / "saved.json")
        assert verified.exit_code == 0, verified.stderr
        return json.loads(result.stdout)

    return certificate


@pytest.fixture
def refusal(run):
    def message(table, *flags):
        result = run(table, *flags)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    return message
