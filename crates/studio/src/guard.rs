//! Who may talk to the server: only the page that was opened at the printed address.
//!
//! Any web page can make a browser send requests to this machine. Such a page does not know the token. Its own origin
//! gives it away too, and so does the host name if it has pointed one of its own at this machine.

use std::io;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, Uri};
use subtle::ConstantTimeEq;

pub(crate) struct Guard {
    token: String,
    port: u16,
}

impl Guard {
    pub(crate) fn new(port: u16) -> io::Result<Self> {
        Ok(Self { token: random_word()?, port })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    pub(crate) fn admits(&self, uri: &Uri, headers: &HeaderMap) -> bool {
        let is_own = |scheme: &str, value: &HeaderValue| {
            value.to_str().ok().and_then(|value| value.strip_prefix(scheme)).is_some_and(|host| self.is_own_host(host))
        };
        let token = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
        token.is_some_and(|token| token.as_bytes().ct_eq(self.token.as_bytes()).into())
            && uri.authority().is_none_or(|host| self.is_own_host(host.as_str()))
            && headers.contains_key(HOST)
            && headers.get_all(HOST).iter().all(|host| is_own("", host))
            && headers.get_all(ORIGIN).iter().all(|origin| is_own("http://", origin))
    }

    fn is_own_host(&self, host: &str) -> bool {
        // A browser leaves out the port if it is the usual one.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}

/// 128 bits from the operating system, in hexadecimal.
pub(crate) fn random_word() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
