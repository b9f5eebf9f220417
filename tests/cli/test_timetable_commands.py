"""Terms, rooms and the timetable's import, by command."""


def test_a_term_is_set_up_from_three_files(rollbook, tmp_path):
    (people := tmp_path / "people.csv").write_text("ID,Name\n1,Ana\n")
    (lessons := tmp_path / "lessons.csv").write_text("Class,Day,Time,Room,Teacher\nArt,Tue,9-10,B12,Al Fox\n")
    (lists := tmp_path / "lists.csv").write_text("Student ID,Class\n1,Art\n")
    rollbook("term", "add", "Spring", "--from", "2026-03-02", "--to", "2026-03-15")
    rollbook("people", "import", people)
    rollbook("class", "timetable", "import", lessons, "--term", "Spring", "--preview")
    assert rollbook("class", "list", "--json").rows == []
    rollbook("class", "timetable", "import", lessons, "--term", "Spring")
    rollbook("class", "import", lists, "--term", "Spring")
    assert rollbook("class", "members", "Art", "--on", "2026-03-02", "--json").rows[0]["name"] == "Ana"

    rollbook("class", "add", "Maths", "--teacher", "Tess Ray")
    when = "--days", "tue", "--start", "09:30", "--end", "11:00", "--term", "Spring"
    rollbook("class", "timetable", "add", "Maths", *when, "--room", "b 12")
    rollbook("class", "timetable", "move", "Maths", "--days", "tue", "--room", "C1", "--from", "2026-03-09")
    rollbook("class", "move", "Art", "--date", "2026-03-10", "--room", "Hall")
    assert [row["room"] for row in rollbook("class", "rooms", "--json").rows] == ["B12", "C1", "Hall"]
    held = rollbook("class", "meetings", "Maths", "--term", "Spring", "--json").rows
    assert [(row["date"], row["room"]) for row in held] == [("2026-03-03", "B12"), ("2026-03-10", "C1")]
    rollbook("class", "edit", "Art", "--teacher", "")
    listed = rollbook("class", "timetable", "list", "--json").rows
    assert [row["teacher"] for row in listed] == ["", "Tess Ray", "Tess Ray"]
