//! Tells every open tab that a project changed.

use axum::response::sse::{self, KeepAlive, Sse};
use futures::{Stream, StreamExt, stream};
use reins_workspace::{Event, OpenProject};
use tokio_stream::wrappers::BroadcastStream;
use utoipa_axum::routes;

use super::Routes;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(events))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/events",
    responses((status = OK, body = Event, content_type = "text/event-stream"))
)]
async fn events(project: OpenProject) -> Sse<impl Stream<Item = Result<sse::Event, axum::Error>>> {
    let later = BroadcastStream::new(project.subscribe());
    // A tab that connects, or that fell behind, needs only to know where things stand.
    let first = stream::iter([project.latest_event()]);
    let later = later.map(move |event| event.unwrap_or_else(|_| project.latest_event()));
    let events = first
        .chain(later)
        .map(|event| sse::Event::default().json_data(event));
    Sse::new(events).keep_alive(KeepAlive::default())
}
