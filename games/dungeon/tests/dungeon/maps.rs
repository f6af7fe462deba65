use sandtable_dungeon::Maze;
use serde_json::json;

const CLEAN: &str = "S.M#\n#HBE\n#A##\n";

#[test]
fn every_form_gives_the_same_map() {
    for text in [
        "\u{feff}\r\n  S.M#  \r\n  #HBE\r\n  #A##\r\n\r\n",
        "s.m#\r#hbe\r#a##",
        "5 1 12 0\n0 7  8 6\n0 9  0 0",
        "51120\n0786\n0900",
        "5,1,12,0\n0,7,8,6\n0,9,0,0\n,,,\n",
        "sep=;\n5;1;12;0;\r\r\n0;7;8;6;\r\r\n0;9;0;0;",
        "\tS\t.\tM\t#\n\t#\tH\tB\tE\n\t#\tA\t#\t#",
        "\"5\", \"1\", \"12.0\", \"0\"\n0,7,8,6\n0,9,0,0",
        "5,\t1,\t12,\t0\n0,\t7,\t8,\t6\n0,\t9,\t0,\t0",
        "5,0\t1,0\t12,0\t0,0\n0\t7\t8\t6\n0\t9\t0\t0",
        "\"5,00\",=\"1\",12,0,\"\"\n0,7,8,6\n0,9,0,0",
        "\"5,1,12,0\"\n\"0,7,8,6\"\n\"0,9,0,0\"",
        ",0,1,2,3\n0,5,1,12,0\n1,0,7,8,6\n2,0,9,0,0",
        "5.0e+00 1.0e+00 1.2e+01 0.0e+00\n0 7 8 6\n0 9 0 0",
        "4,1,12,0\n0,7,8,5\n0,9,0,0",
        "[[5,0,0],[1,7,9],[12,8,0],[0,6,0]]",
        "# grid[x][y]\nself.grid: list[list[int]] = [\n  [5, 0, 0],  # the start [0]\n  [1, 7, 9],\n  [12, 8, 0],\n  [0, 6, 0,],\n]\n",
        "np.array([[ 4.  0.  0.]\n [ 1.  7.  9.]\n [12.  8.  0.]\n [ 0.  5.  0.]], dtype=float32)",
        "(('S', '#', '#'), ('.', 'H', 'A'), ('M', 'B', '#'), ('#', 'E', '#'))",
        "[[S, #, #], [., H, A], [M, B, #], [#, E, #]]",
        "{\"map\": [\"S.M#\", \"#HBE\", \"#A##\"]}",
        "\"S.M#\",\n\"#HBE\",\n\"#A##\",",
    ] {
        assert_eq!(Maze::parse(text).map(|maze| maze.text()), Ok(CLEAN.into()), "{text}");
    }
    for list in [json!([[5, 0, 0], [1, "H", 9], [12.0, 8, 0], [0, 6, 0]]), json!(["51120", "#HBE", "#A##"])] {
        assert_eq!(crate::scenario(json!({"map": list})).map.as_ref().unwrap().text(), CLEAN);
    }
}

#[test]
fn a_refused_map_names_its_place() {
    for (text, line, message) in [
        ("..\n.E", None, "the map has no start anywhere from row 1, column 1 to row 2, column 2"),
        ("S..", None, "the map has no exit anywhere from row 1, column 1 to row 1, column 3"),
        (
            "\nS.E\n..S",
            Some(2),
            "the map has two starts, at row 1, column 1 (x 0, y 0) and at row 2, column 3 (x 2, y 1)",
        ),
        ("SEE", Some(0), "the map has two exits, at row 1, column 2 (x 1, y 0) and at row 1, column 3"),
        (
            "S.\n...\n..E",
            Some(0),
            "the map is ragged at row 1, column 3 (x 2, y 0): row 1 has 2 tiles, and others have 3",
        ),
        ("[[5,1],\n[6]]", Some(1), "the map is ragged at row 2, column 2 (x 1, y 1): column 2 has 1 tile,"),
        ("S.(E", Some(0), "`(` at row 1, column 3"),
        ("S..\n.,.\n..E", Some(1), "`,` at row 2, column 2"),
        ("[[5,1],\n1,[6,1]]", Some(1), "`1` stands outside the inner lists"),
        ("S#\n#E", Some(1), "the exit at row 2, column 2 (x 1, y 1) cannot be reached"),
        ("S.E\n.X.", Some(1), "`X` at row 2, column 2 (x 1, y 1) is not a tile"),
        ("#S E#\n#####", Some(0), "the space at row 1, column 3"),
        ("5,,6", Some(0), "the cell at row 1, column 2 (x 1, y 0) is empty"),
        ("4,5,6", Some(0), "the 4 at row 1, column 1"),
        ("[[5,1],\n[6,1]", Some(0), "a bracket is never closed"),
        (" \n", None, "the map is empty"),
        ("[[]]", None, "the map is empty"),
        (&format!("SE{}", ".".repeat(1023)), Some(0), "the map is over the limit of 1024 x 1024 tiles"),
    ] {
        let diagnostic = Maze::parse(text).unwrap_err();
        assert!(diagnostic.cause.starts_with(message) && diagnostic.row == line, "{text}: {diagnostic:?}");
    }
}

#[test]
fn any_text_is_read_or_refused() {
    let alphabet: Vec<char> = "SE.#M 0124569,;\t\n\r[]()'\"=é".chars().collect();
    let mut stream = sandtable_core::random::Stream::new(0, "texts");
    for _ in 0..50_000 {
        let text: String = (0..stream.index(14)).map(|_| alphabet[stream.index(alphabet.len())]).collect();
        if let Ok(maze) = Maze::parse(&text) {
            assert_eq!(Maze::parse(&maze.text()), Ok(maze), "{text:?}");
        }
    }
}
