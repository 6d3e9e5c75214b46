def test_help_and_a_missing_argument_are_explained(run):
    assert "--keep-going" in run("predict", "--help").stdout
    refused = run("predict")
    assert (refused.returncode, "Missing argument" in refused.stderr) == (2, True)
