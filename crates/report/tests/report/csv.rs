use sandtable_core::report::{Cell, Table};

fn csv(row: Vec<Cell>) -> String {
    let table = Table { columns: vec!["a".into(), "b".into()], rows: vec![row] };
    String::from_utf8(sandtable_report::csv(&table)).unwrap()
}

#[test]
fn text_never_starts_a_formula() {
    let cases = [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("+cmd", "'+cmd"),
        ("x;=1+1", "x;'=1+1"),
        ("\t=1", r"\t=1"),
        ("\u{1b}[31m", r"\u{1b}[31m"),
        ("</script><b>x", "</script><b>x"),
        ("a,\"b\"", "\"a,\"\"b\"\"\""),
    ];
    for (name, field) in cases {
        assert_eq!(csv(vec![Cell::text(name)]), format!("a,b\r\n{field},\r\n"));
    }
    assert_eq!(sandtable_report::csv(&Table { columns: vec!["=1+1".into()], rows: Vec::new() }), b"'=1+1\r\n");
}

#[test]
fn numbers_stay_numbers_in_full() {
    assert_eq!(csv(vec![Cell::number(-0.123456789, "-12.3%"), Cell::text("-4")]), "a,b\r\n-0.123456789,-4\r\n");
    assert_eq!(csv(vec![Cell::number(-0.0, "0"), Cell::number(200_000.0, "200,000")]), "a,b\r\n0,200000\r\n");
}

#[test]
fn what_was_not_measured_is_empty() {
    assert_eq!(csv(vec![Cell::text("-"), Cell::number(f64::NAN, "?")]), "a,b\r\n,\r\n");
}

#[test]
fn excel_is_told_that_korean_is_utf8() {
    assert_eq!(csv(vec![Cell::text("해병")]), "\u{feff}a,b\r\n해병,\r\n");
}
