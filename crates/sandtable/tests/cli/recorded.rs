//! `matchups --results`.

use serde_json::{Value, json};

use crate::support::Folder;

/// Each pick beats the next 30 times and loses to it 10 times.
const PICKS: [&str; 3] = ["Rock", "Scissors", "Paper"];

/// A row for each match, made from its two picks and whether the first won. Each pick is first half of the time.
fn log(header: &str, row: impl Fn(&str, &str, bool) -> String) -> String {
    let rows = (0..120).map(|game| {
        let (strong, weak, is_upset) = (PICKS[game % 3], PICKS[(game + 1) % 3], game / 6 % 4 == 3);
        if game % 2 == 0 { row(strong, weak, !is_upset) } else { row(weak, strong, is_upset) }
    });
    Vec::from_iter([header.to_owned()].into_iter().chain(rows)).join("\n")
}

fn either<'a>(first_won: bool, first: &'a str, second: &'a str) -> &'a str {
    if first_won { first } else { second }
}

fn plain() -> String {
    log("a,b,winner", |a, b, won| format!("{a},{b},{}", either(won, a, b)))
}

fn read(text: &str, flags: &str) -> Value {
    Folder::new().with("games.csv", text).run(&format!("matchups --results games.csv --json {flags}")).json()
}

#[test]
fn a_log_gives_intervals_the_equilibrium_and_the_cycle() {
    let result = read(&plain(), "");
    let duel = &result["metrics"]["duel.Rock.Scissors"];
    // Wilson's interval for 30 of 40 is 0.598 to 0.858.
    assert_eq!(duel["mean"], 0.75);
    assert!(
        (duel["low"].as_f64().unwrap() - 0.598).abs() < 0.005 && (duel["high"].as_f64().unwrap() - 0.858).abs() < 0.005
    );
    assert_eq!(result["meta"]["cycles"], json!([PICKS]));
    assert_eq!(result["meta"]["equilibrium"]["Paper"], 0.333333333);
    assert_eq!(result["battles"], 120);
}

#[test]
fn every_form_of_the_same_matches_gives_the_same_figures() {
    let pairs = |header: &str, row: fn(&str, &str) -> String| {
        (0..3).fold(header.to_owned(), |text, pick| text + "\n" + &row(PICKS[pick], PICKS[(pick + 1) % 3]))
    };
    let forms = [
        (
            log("Ladder, March\n\nid;p1Deck;p2Deck;Winner", |a, b, won| format!("7;{a};{b};{}", either(won, "1", "2"))),
            "",
        ),
        (log("home\taway\twinner", |a, b, won| format!("{a}\t{b}\t{}", either(won, "Home", "AWAY"))), ""),
        (log("hero_0,hero_1,winner", |a, b, won| format!("{a},{b},{}", either(won, "0", "1"))), ""),
        (log("deck,opponent,result", |a, b, won| format!("{a},{b},{}", either(won, "W", "L"))), ""),
        (log("pick_a,pick_b,b_won", |a, b, won| format!("{a},{b},{}", either(won, "False", "True"))), ""),
        (log("white,black,result", |a, b, won| format!("{a},{b},{}", either(won, "1-0", "0-1"))), ""),
        (log("x,y,first_won", |a, b, won| format!("{a},{b},{}", either(won, "1", "0"))), ""),
        (log("turns,winner,loser", |a, b, won| format!("9,{},{}", either(won, a, b), either(won, b, a))), ""),
        (
            log("player1,char1,player2,char2,winner", |a, b, won| {
                format!("Ann,{a},Bo,{b},{}", either(won, "Ann", "Bo"))
            }),
            "",
        ),
        (log("선공,후공,승자", |a, b, won| format!("{a},{b},{}", either(won, a, b))), ""),
        (log("", |a, b, won| format!("{a}, {b}, {}", either(won, a, b).to_uppercase())), ""),
        (log("q,r,s,t", |a, b, won| format!("{a},map,{b},{}", either(won, "1", "2"))), "--columns q,s,t"),
        (pairs("deck,opponent,wins,losses", |a, b| format!("{a},{b},30,10")), ""),
        (pairs("a,b,a_wins,b_wins", |a, b| format!("{a},{b},30,10\n{b},{a},10,30")), ""),
        (pairs("a,b,wins,games", |a, b| format!("{a},{b},18,20\n{b},{a},8,20")), ""),
        (pairs("a;b;win rate;games", |a, b| format!("{a};{b};0,75;40\n{b};{a};0,25;40")), ""),
        (
            ",Rock,Scissors,Paper,Total\nRock,-,75%,25%,50%\nScissors,25%,-,75%,50%\nPaper,75%,25%,-,50%".into(),
            "--battles 40",
        ),
        ("vs,Rock,Scissors,Paper\nRock,50,75,25\nScissors,,50,75\nPaper,,,50".into(), "--battles 40"),
    ];
    let expected = read(&plain(), "")["metrics"].take();
    for (text, flags) in forms {
        assert_eq!(read(&text, flags)["metrics"], expected, "{}", &text[..60]);
    }
}

/// In a row, `{a}` and `{b}` are the picks, `{w}` and `{l}` the winner and the loser, and `<x|y>` is `x` if `{a}` won.
fn log_of(header: &str, row: &str) -> String {
    log(header, |a, b, won| {
        let choose = |part: &str| match part.split_once('>') {
            Some((both, rest)) => both.split('|').nth(usize::from(!won)).unwrap().to_owned() + rest,
            None => part.to_owned(),
        };
        let names = [("{a}", a), ("{b}", b), ("{w}", either(won, a, b)), ("{l}", either(won, b, a))];
        names.iter().fold(row.split('<').map(choose).collect(), |row: String, (mark, name)| row.replace(mark, name))
    })
}

#[test]
fn a_log_is_read_by_whose_side_each_heading_is_on() {
    let expected = read(&plain(), "")["metrics"].take();
    for (header, row, flags) in [
        ("player,opponent,player_deck,opponent_deck,result", "ann,bo,{a},{b},<win|loss>", ""),
        ("player,deck,opponent,opponent_deck,result", "ann,{a},bo,{b},<win|loss>", ""),
        ("date,my_deck,opponent,opp_deck,result", "May,{a},bo,{b},<win|loss>", ""),
        ("Opponent's Deck,My Deck,Result", "{b},{a},<Win|Loss>", ""),
        ("Enemy Hero,Ally Hero,Result", "{b},{a},<Win|Loss>", ""),
        ("Deck,Opponent,Opponent's Deck,Result", "{a},bo,{b},<Win|Loss>", ""),
        ("Deck A,Deck B,Game 1 Winner,Game 2 Winner,Match Winner", "{a},{b},{l},{w},{w}", ""),
        ("Deck,Opponent,Game 1 Result,Match Result", "{a},{b},W,<W|L>", ""),
        ("Deck,Opponent,Game 2 Result", "{a},{b},<W|L>", ""),
        ("army_a,army_b,winner,unit_count,played,First Draw", "{a},{b},{w},88,2026-01-01,yes", ""),
        ("Deck,Opponent,Wins,Losses,Won", "{a},{b},7,3,<1|0>", ""),
        ("deck,opponent,win,loss", "{a},{b},<1,0|0,1>", ""),
        ("deck_a,deck_b,loser", "{a},{b},{l}", ""),
        ("loser,winner", "{l},{w}", ""),
        ("Deck 1,Deck 2,Verlierer", "{a},{b},{l}", ""),
        ("Deck 1,Deck 2,Sieger,Verlierer", "{a},{b},{w},{l}", ""),
        ("Deck 1,Deck 2,Verlierer", "{a},{b},{l}", "--columns deck_1,deck_2,verlierer"),
        ("Gagnante,Perdante,Domicile,Visiteur", "{w},{l},{a},{b}", ""),
        ("Heim,Gast,Beginnt,Verliererdeck", "{a},{b},{b},{l}", ""),
        ("Heim,Gast,Sieger,Punkte Sieger,Punkte Verlierer", "{a},{b},{w},<3,1|4,3>", ""),
        ("Jugador 1,Mazo 1,Jugador 2,Mazo 2,Ganador", "ann,{a},bo,{b},{w}", ""),
        ("Deck 1,Deck 2,Siegerdeck,Sieger", "{a},{b},{w},<ann|bo>", ""),
        ("Local,Visitante,Resultado,Vida del ganador", "{a},{b},{w},<3|7>", ""),
        ("champ,challenger,winner,winner_hp,loser_hp", "{a},{b},{w},<3,0|7,0>", ""),
        ("Heim,Gast,winner,Tore 1,Tore 2", "{a},{b},{w},<3,1|1,2>", ""),
        ("선공,후공,패자", "{a},{b},{l}", ""),
        ("deck,opponent,lost", "{a},{b},<0|1>", ""),
        ("deck,opponent,won", "{a},{b},<t|f>", ""),
        ("deck,opponent,opponent_won", "{a},{b},<False|True>", ""),
        ("deck_a,deck_b,p2_won", "{a},{b},<0|1>", ""),
        ("deck_a,deck_b,second_won", "{a},{b},<no|yes>", ""),
        ("deck_a,deck_b,a_won", "{a},{b},<1|0>", "--columns deck_b,deck_a,a_won"),
        ("p1,p2,winner", "{a},{b},<1|2>", "--columns p2,p1,winner"),
        ("x1,x2,first_wins", "{a},{b},<1|0>", "--columns x1,x2,first_wins"),
        ("radiant_hero,dire_hero,dire_win", "{a},{b},<False|True>", ""),
        ("red,blue,result", "{a},{b},<win|loss>", ""),
        ("red,blue,winner", "{a},{b},<1|2>", ""),
        ("red_player,blue_player,deck1,deck2,winner", "ann,bo,{a},{b},<ann|bo>", ""),
        ("red_player,blue_player,blue_deck,red_deck,winner", "bo,ann,{a},{b},<ann|bo>", ""),
        ("host_deck,guest_deck,winner", "{a},{b},<host|guest>", ""),
        ("attacker,defender,winner", "{a},{b},<A|D>", ""),
        ("home,away,result", "{a},{b},<H|A>", ""),
        ("home,away,result", "{a},{b},<1|2>", ""),
        ("left,right,result", "{a},{b},<L|R>", ""),
        ("deck,opponent,result", "{a},{b},<2|0>", ""),
        ("deck,opponent,result", "{a},{b},<3|0>", ""),
        ("deck,opponent,result", "{a},{b},<2-1|0-2>", ""),
        ("deck_a,deck_b,result", "{a},{b},{w} wins", ""),
        ("home,away,away_score,home_score", "{a},{b},<1,3|2,0>", ""),
        ("home,away,home_score,away_score", "{a},{b},<2,1|1,2>", "--columns home,away,home_score"),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", "{a},{b},<1,0|0,1>,0", ""),
        ("team1,team2,toss_winner,match_winner", "{a},{b},{a},{w}", ""),
        ("deck,opponent,won_toss,win_condition,result_text", "{a},{b},yes,timeout,<win|loss>", ""),
        ("deck_a,deck_b,result,a_winrate", "{a},{b},<win|loss>,52%", ""),
    ] {
        assert_eq!(read(&log_of(header, row), flags)["metrics"], expected, "{header}: {row}");
    }
}

#[test]
fn counts_and_draws_in_other_columns_are_used() {
    for text in [
        "winner,loser,draw,count\nA,B,no,40\nB,A,no,20\nA,B,yes,40",
        "a,b,winner,games\nA,B,A,40\nA,B,B,20\nA,B,draw,40",
        "deck,opponent,W,L,D\nA,B,40,20,40",
        "deck,opponent,total_turns,wins_on_play,wins,losses,games\nA,B,900,25,40,20,100\nA,Total,900,25,40,20,100",
        "deck,opponent,overall_win_rate,matchup_win_rate,loss_rate,games\nA,B,55%,40%,20%,100",
        "deck,opponent,games_won,games_lost,games_drawn\nA,B,40,20,40",
        ",A,B,Grand Total\nA,,40% (100),40%\nB,20% (100),,20%\nGrand Total,20%,40%,30%",
        "deck,opponent,won,lost,drawn\nA,B,40,20,40",
        "deck,opponent,win_rate,draws,games\nA,B,40%,40,100",
        "deck,opponent,win_rate,draw_rate,games\nA,B,40%,40%,100\nB,A,20%,40%,100",
        "deck,vs A,vs B,Play rate\nA,mirror,40% (100),70%\nB,20% (n=100),#DIV/0!,30%",
    ] {
        let result = read(text, "");
        let figures = ["duel.A.B", "duel.B.A"].map(|name| result["metrics"][name]["mean"].as_f64().unwrap());
        assert_eq!(
            (figures, &result["battles"], &result["picks"]),
            ([0.4, 0.2], &json!(100), &json!(["A", "B"])),
            "{text}"
        );
    }
}

#[test]
fn a_table_is_read_on_its_own_scale_and_in_any_shape() {
    for text in [
        ",A,B,C\nA,,6,4\nB,,,5.5\nC,,,",
        ",A,B,C\nA,5-5,6-4,4-6\nB,4-6,5-5,7-3\nC,6-4,3-7,5-5",
        ",B,C\nA,60%,40%\nB,,55%",
        ",B,Troll\nA,0.6,0.3\nMage,0.4,0.8",
        ",A,B,C\nA,0,0.6,0\nB,0.4,0,0.6\nC,0,0.4,0",
        ",A,B,Total War\nA,0,0.6,0.7\nB,0,0,0.3\nTotal War,0,0,0",
        ",A,B\nA,,12-8\nB,8-12,",
    ] {
        let result = read(text, "");
        assert_eq!(result["metrics"]["duel.A.B"]["mean"], 0.6, "{text}");
        assert!(result["pairs"].as_array().unwrap().iter().all(|pair| pair["draws"].as_f64() < Some(1e-9)), "{text}");
    }
}

#[test]
fn matches_that_are_there_twice_count_once_or_the_page_says_so() {
    let summary = read("deck,opponent,wins,losses\nA,B,6,4\nB,A,4,6\nA,C,3,1\nC,A,1,3\nB,C,5,5\nC,B,5,6", "");
    assert_eq!(summary["battles"], 25);
    assert_eq!(read("first,second,wins,games\nA,B,55,100\nB,A,35,100", "")["battles"], 200);
    let twice = log_of("deck,opponent,winner", "{a},{b},{w}\n{b},{a},{w}") + "\nRock,Paper,Rock";
    let page = Folder::new().with("games.csv", twice).run("matchups --results games.csv --html -").ok();
    assert!(page.contains("Take care: each match seems to be listed twice"));
}

#[test]
fn a_column_that_might_have_been_the_result_is_named() {
    let result = read("home,away,result,toss_winner\nx,y,A,x\ny,x,D,x", "");
    assert_eq!(result["metrics"]["duel.y.x"]["mean"], 0.5);
    assert!(result["reading"].as_str().unwrap().ends_with("`toss_winner` is not used."), "{result}");
}

#[test]
fn a_winner_that_no_heading_names_is_doubted() {
    for (header, column) in [("deck_a,deck_b,went_first", "`went_first`"), ("", "column 3")] {
        let doubts = read(&log_of(header, "{a},{b},{w}"), "")["doubts"].to_string();
        assert!(doubts.contains(&format!("{column} is taken for the winner")), "{doubts}");
    }
    for (header, flags) in [("a,b,winner", ""), ("Deck 1,Deck 2,Sieger", ""), ("q,r,s", "--columns q,r,s")] {
        assert_eq!(read(&log_of(header, "{a},{b},{w}"), flags)["doubts"], json!([]), "{header}");
    }
}

#[test]
fn a_rare_spelling_of_a_common_pick_is_doubted() {
    let doubts = |pick: &str| read(&format!("{}\n{pick},Rock,Rock", plain()), "")["doubts"].clone();
    for typo in ["Paper.", "Papre", "Papper", "Pa per"] {
        let doubts = doubts(typo).to_string();
        assert!(doubts.contains(&format!("`{typo}` (line 122) for `Paper`")), "{doubts}");
    }
    for other in ["Paper 2", "Paper+", "Paper X", "Taper", "Well"] {
        assert_eq!(doubts(other), json!([]), "{other}");
    }
    for [common, rare] in [["Civ II", "Civ III"], ["UW Control", "UWR Control"], ["Deck v1.1", "Deck v11"]] {
        let text = format!("{}\n{rare},Rock,Rock", plain().replace("Paper", common));
        assert_eq!(read(&text, "")["doubts"], json!([]), "{rare}");
    }
}

#[test]
fn results_that_are_given_as_a_sheet_of_units_are_pointed_out() {
    let is_pointed_out = |text: &str| Folder::new().with("a.csv", text).run("check a.csv").stderr.contains("--results");
    assert!(is_pointed_out(&plain()));
    assert!(is_pointed_out(",Rock,Paper,Well\nRock,-,35%,65%\nPaper,65%,-,60%\nWell,35%,40%,-"));
    assert!(!is_pointed_out(",Tank,Mech,Recon\nTank,55%,70%,85%\nMech,55%,55%,85%\nRecon,6%,65%,35%"));
    assert!(!is_pointed_out("id,name,remark\npike,Pike,Holds the line\nbow,Bow,Shoots\nram,Ram,Breaks gates"));
    assert!(!is_pointed_out("name,speed,sight\nPikeman,1,1\nKnight,2,2\nArcher,1,5"));
}

#[test]
fn picks_that_are_called_like_sides_are_still_picks() {
    for names in [["A", "B", "C"], ["1", "2", "0"]] {
        let text = PICKS.iter().zip(names).fold(plain(), |text, (pick, name)| text.replace(pick, name));
        let metrics = read(&text, "")["metrics"].take();
        assert_eq!(metrics[format!("duel.{}.{}", names[2], names[0])]["mean"], 0.75);
    }
}

#[test]
fn draws_mirrors_and_strangers_are_said() {
    let folder =
        Folder::new().with("games.csv", plain() + "\nRock,Paper,draw\nRock,Paper,\nRock,Rock,Rock\nWell,Rock,Well");
    let ran = folder.run("matchups --results games.csv --html page.html --seed 1");
    assert!(ran.stderr.contains("1 row with no winner, from line 123 on, counted as drawn"), "{}", ran.stderr);
    assert!(ran.stderr.contains("--seed 1: it has no effect here"));
    let text = ran.ok().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["1 match of a pick against itself", "leaves out Well", "2 are never played", "71.4% (4.8%)"] {
        assert!(text.contains(part), "no `{part}` in {text}");
    }
    assert!(folder.read("page.html").contains("The meta"));
    assert_eq!(
        folder.run("matchups --results games.csv --kinds paper,rock --json").json()["picks"],
        json!(["Paper", "Rock"])
    );
    folder.run("matchups --results games.csv --csv games.csv").refused(&["is the input"]);
}

#[test]
fn rates_with_no_count_have_no_interval_and_say_so() {
    let ran = Folder::new().with("rates.csv", ",a,b\na,,0.5\nb,0.3,").run("matchups --results rates.csv --json");
    assert!(ran.stderr.contains("no interval") && ran.stderr.contains("--battles"), "{}", ran.stderr);
    let result = ran.json();
    assert_eq!(result["metrics"]["duel.b.a"], json!({"mean": 0.3, "low": 0.3, "high": 0.3}));
    assert!((result["pairs"][0]["draws"].as_f64().unwrap() - 0.2).abs() < 1e-9 && result["battles"].is_null());
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_line() {
    let cases = [
        (
            plain() + "\nRock,Paper,Scissors\n,Paper,Paper",
            &["games.csv:122", "does not say who won", "games.csv:123"][..],
        ),
        (plain() + "\nRock,\"Paper,Rock\nRock,Paper,Rock", &["games.csv:122", "never closes"]),
        (log("a,b,winner", |a, b, won| format!("{a},{b},{}", u8::from(won))), &["not clear whether 1 is the first"]),
        (log_of("deck,opponent,won", "{a},{b},<1|0>") + "\nRock,Paper,2", &["games.csv:122", "`2` does not say"]),
        (log_of("deck,opponent,result", "{a},{b},<2|0>") + "\nRock,Paper,1", &["may be points"]),
        (log_of("deck,opponent,won", "{a},{b},<yes|>"), &["may be that or a draw"]),
        (log_of("deck_a,deck_b,bot_won", "{a},{b},<1|0>"), &["--columns"]),
        (log_of("a,b,toss_winner,series_winner", "{a},{b},{a},{w}"), &["--columns"]),
        (log_of("pakka,vastus,voittaja,häviäjä", "{a},{b},{w},{l}"), &["--columns"]),
        (log_of("", "{a},{b},{w},{l}"), &["--columns"]),
        (log_of("map,hero,result", "Ice,{a},<win|loss>"), &["--columns"]),
        (plain() + "\nRock,Paper,Rock,Paper", &["games.csv:122", "more cells"]),
        ("a,b,winner,count\nx,y,x,\nx,y,y,2".into(), &["games.csv:2", "nothing in `count`"]),
        ("a,b,win_rate,games\nx,y,60%,\nx,z,,9".into(), &["nothing in `games`", "no win rate"]),
        (plain() + "\nNULL,Paper,Paper", &["games.csv:122", "no pick"]),
        (",a,b,c\na,,0.65,0.35\nb,,,6".into(), &["games.csv:3", "6 is no win rate"]),
        (",a,b\na,,50\nb,30,".into(), &["add up to 80"]),
        ("name,hp,attack\nPikeman,55,5\nKnight,100,10".into(), &["games.csv:1", "--columns"]),
        ("a,b,wins,games\nx,y,5,4\ny,z,-1,4".into(), &["games.csv:2", "add up to 5", "`-1` in `wins` is no count"]),
        (",a,b\na,,120%\nb,0%,".into(), &["games.csv:2", "120.0% is no win rate"]),
        (",a,b\na,,12\nb,8,".into(), &["add up to 20", "`wins` and `losses`"]),
        ("a,b,winner\n".into(), &["no match between two different picks"]),
        (String::new(), &["has no table"]),
    ];
    for (text, parts) in cases {
        Folder::new().with("games.csv", text).run("matchups --results games.csv").refused(parts);
    }
}
