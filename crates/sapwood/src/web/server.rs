//! The explorer's HTTP server. It holds no state and touches no file.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use sapwood_explain::explorer;
use tokio::sync::Semaphore;

use super::assets;

/// The largest request, in bytes.
pub const MAX_REQUEST: usize = 512 << 10;
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// Work that has timed out keeps its place until it ends, so slow requests cannot pile up.
const MOST_AT_ONCE: usize = 4;

const JSON: [(HeaderName, &str); 1] = [(CONTENT_TYPE, "application/json")];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Serves the explorer until the process ends. `start` is the JSON that the page reads first.
pub fn serve(listener: TcpListener, start: String) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let mut router = Router::new()
        .route("/api/start", get(async move || (JSON, start)))
        .route("/api/view", post(view).with_state(Arc::new(Semaphore::new(MOST_AT_ONCE))));
    for (name, text) in assets::served() {
        let path = format!("/{}", if name == "index.html" { "" } else { name });
        router = router.route(&path, get(async move || ([(CONTENT_TYPE, assets::media_type(name))], text)));
    }
    let router = router.layer(DefaultBodyLimit::max(MAX_REQUEST)).layer(middleware::from_fn_with_state(port, guard));

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        use axum::serve::ListenerExt;
        // An answer would otherwise wait for the acknowledgement of the one before.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router).await
    })
}

async fn view(State(places): State<Arc<Semaphore>>, body: Bytes) -> Response {
    let place = places.acquire_owned().await;
    let work = move || {
        let _place = place;
        serde_json::from_slice(&body).and_then(|request| serde_json::to_vec(&explorer::answer(&request)))
    };
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(reply)) => (JSON, reply).into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = if is_from_own_page(request.headers(), port) {
        let answered = tokio::time::timeout(TIME_LIMIT, next.run(request)).await;
        answered.unwrap_or_else(|_| (StatusCode::SERVICE_UNAVAILABLE, "the request took too long").into_response())
    } else {
        (StatusCode::FORBIDDEN, "the explorer answers only its own page").into_response()
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Another site can point its own name at 127.0.0.1, or post to it, but cannot forge these two headers.
fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |authority: &str| {
        let (name, named_port) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && named_port == port.to_string()
    };
    let all_own = |header: HeaderName, scheme: &str| {
        headers
            .get_all(header)
            .iter()
            .all(|value| value.to_str().ok().and_then(|it| it.strip_prefix(scheme)).is_some_and(is_own))
    };
    headers.contains_key(HOST) && all_own(HOST, "") && all_own(ORIGIN, "http://")
}
