def test_the_command_lists_those_at_risk(rollbook, tmp_path):
    (tmp_path / "people.csv").write_text("person_id,name,email\n1,Ana Young,ana@example.org\n2,Ben Abbot,\n")
    rollbook("people", "import", tmp_path / "people.csv")
    rollbook("class", "add", "Maths")
    rollbook("class", "join", "Maths", 1, 2, "--from", "2026-03-01")
    rollbook("class", "extra", "Maths", "2026-03-02 10:00")
    rollbook("class", "mark", "Maths", "absent", 1, "--date", "2026-03-02")

    def listed(*options):
        dates = "--from", "2026-03-01", "--to", "2026-03-31"
        return rollbook("report", "at-risk", "--json", *dates, *options).rows

    [row] = listed()
    assert (row["email"], row["why"]) == ("ana@example.org", "Maths: attended 0 of 1 (0%).")
    assert listed("--level", 0) == []
    assert len(listed("--level", 0, "--running", 1)) == 1
    rollbook("report", "at-risk", "--term", "Winter", code=1)
