//! The studio's one page, with its styles and scripts in it.

use sandtable_report::{SHARED_SCRIPT, SHARED_STYLE, VIEWER_HTML};

const BODY: &str = include_str!("../assets/studio.html");
const STYLE: &str = concat!(
    include_str!("../assets/layout.css"),
    include_str!("../assets/inputs.css"),
    include_str!("../assets/results.css"),
);
/// These follow the report's scripts in one module. A class must come before those that extend it.
const SCRIPT: &str = concat!(
    include_str!("../assets/server.js"),
    include_str!("../assets/widgets.js"),
    include_str!("../assets/edits.js"),
    include_str!("../assets/session.js"),
    include_str!("../assets/clipboard.js"),
    include_str!("../assets/grid.js"),
    include_str!("../assets/units.js"),
    include_str!("../assets/forms.js"),
    include_str!("../assets/slot.js"),
    include_str!("../assets/result.js"),
    include_str!("../assets/balance.js"),
    include_str!("../assets/pickers.js"),
    include_str!("../assets/sweep.js"),
    include_str!("../assets/armies.js"),
    include_str!("../assets/tune.js"),
    include_str!("../assets/toolbar.js"),
    include_str!("../assets/workspace.js"),
    include_str!("../assets/start.js"),
);
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E\
                    %3Cpath d='M0 0h2v2H0z' fill='%23e0d9c9'/%3E%3Cpath d='M1 0h1v1H1z' fill='%23f2a65e'/%3E\
                    %3Cpath d='M0 1h1v1H0z' fill='%236fb0e6'/%3E%3C/svg%3E";

/// The browser runs only the script with this nonce, and talks only to this server.
pub(crate) fn policy(nonce: &str) -> String {
    format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
}

pub(crate) fn html(nonce: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>sandtable studio</title>
<link rel="icon" href="{ICON}">
<style>{SHARED_STYLE}{STYLE}</style>
</head>
<body>
<noscript><p class="warning">The studio needs JavaScript.</p></noscript>
{BODY}
<dialog id="stage" aria-labelledby="viewer-title">{VIEWER_HTML}</dialog>
<script type="module" nonce="{nonce}">{SHARED_SCRIPT}{SCRIPT}</script>
</body>
</html>
"#
    )
}
