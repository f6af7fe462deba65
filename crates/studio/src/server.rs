//! The HTTP server. It has one page, and one route on which each request gets its replies as lines of JSON.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Query, Request as HttpRequest, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use sandtable_core::limits::SCENARIO_BYTES;
use serde::Deserialize;
use tokio::sync::mpsc;

use crate::guard::{Guard, random_word};
use crate::page;
use crate::protocol::{Reply, Request};

/// Does what the page asks for. Each request has a thread of its own.
pub trait Backend: Send + Sync {
    fn handle(&self, request: Request, replies: &Replies);
}

/// The way back to the page that made a request.
pub struct Replies(mpsc::Sender<Bytes>);

impl Replies {
    /// It waits while the page is behind with its reading.
    pub fn send(&self, reply: &Reply) {
        // It fails only if the page has stopped listening.
        let _ = self.0.blocking_send(line(reply));
    }

    /// Sends a reply that a later one makes needless, unless the page is behind.
    pub fn offer(&self, reply: &Reply) {
        let _ = self.0.try_send(line(reply));
    }

    /// Whether the page has dropped the request, as it does after a newer edit. The work should then end.
    pub fn is_abandoned(&self) -> bool {
        self.0.is_closed()
    }
}

fn line(reply: &Reply) -> Bytes {
    let mut line = serde_json::to_vec(reply).expect("a reply has only text for keys");
    line.push(b'\n');
    line.into()
}

/// A server that has its port, and is yet to answer.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

struct App {
    backend: Box<dyn Backend>,
    guard: Guard,
    page: String,
    policy: HeaderValue,
}

impl Server {
    /// Listens on this machine alone. Port 0 stands for any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { guard: Guard::new(listener.local_addr()?.port())?, listener })
    }

    /// The address of the page, with the token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers requests until the process ends.
    pub fn run(self, backend: Box<dyn Backend>) -> io::Result<()> {
        let nonce = random_word()?;
        let policy = HeaderValue::try_from(page::policy(&nonce)).map_err(io::Error::other)?;
        let app = Arc::new(App { backend, guard: self.guard, page: page::html(&nonce), policy });
        let router = Router::new()
            .route("/", get(async |State(app): State<Arc<App>>| Html(app.page.clone())))
            .route("/api", post(api))
            .route("/upload", post(upload))
            .layer(DefaultBodyLimit::max(SCENARIO_BYTES))
            .layer(middleware::from_fn_with_state(Arc::clone(&app), guarded))
            .with_state(app);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            use axum::serve::ListenerExt;
            // A small reply must not wait for the acknowledgement of the one before it.
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|link| _ = link.set_nodelay(true));
            axum::serve(listener, router).await
        })
    }
}

async fn guarded(State(app): State<Arc<App>>, request: HttpRequest, next: Next) -> Response {
    let mut response = match app.guard.admits(request.uri(), request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "Open the address that the studio printed when it started.\n").into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, app.policy.clone());
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

async fn api(State(app): State<Arc<App>>, body: Bytes) -> Response {
    match serde_json::from_slice(&body) {
        Ok(request) => answer(app, request),
        Err(error) => (StatusCode::BAD_REQUEST, format!("The request is malformed: {error}.\n")).into_response(),
    }
}

#[derive(Deserialize)]
struct UploadQuery {
    name: String,
}

async fn upload(State(app): State<Arc<App>>, Query(query): Query<UploadQuery>, body: Bytes) -> Response {
    answer(app, Request::Upload { name: query.name, bytes: body.into() })
}

/// If the page closes the connection, the body is dropped with the receiver in it, and the backend sees that.
fn answer(app: Arc<App>, request: Request) -> Response {
    let (sender, mut receiver) = mpsc::channel(2);
    tokio::task::spawn_blocking(move || app.backend.handle(request, &Replies(sender)));
    let lines =
        futures_util::stream::poll_fn(move |task| receiver.poll_recv(task).map(|line| line.map(Ok::<_, Infallible>)));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
