//! Files on their way in and out. They pass through the disk, so memory does not grow with them.

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reins_workspace::{Error, IncomingFile, OutgoingFile};
use tokio::io::{AsyncWriteExt, BufWriter};
use tokio_util::io::ReaderStream;
use utoipa::ToSchema;

use crate::App;
use crate::error::{ApiError, ApiResult, reject_malformed};

/// The largest file, and room for the form around it.
const MAX_UPLOAD_BYTES: usize = reins_formats::read::MOST_BYTES + (1 << 20);
const MAX_FILES: usize = 500;
const CHUNK_BYTES: usize = 1 << 20;

/// The `file` parts of a form, of which there is at least one.
pub(crate) struct Files(pub Vec<IncomingFile>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes `Files` in the OpenAPI document")]
pub(crate) struct FilesForm {
    #[schema(value_type = Vec<Binary>)]
    file: Vec<Vec<u8>>,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it describes a file in the OpenAPI document")]
pub(crate) struct Binary(Vec<u8>);

impl Files {
    pub(crate) fn only(self) -> ApiResult<IncomingFile> {
        let several = |_| Error::Refused("Choose one file.".into());
        let [file] = <[IncomingFile; 1]>::try_from(self.0).map_err(several)?;
        Ok(file)
    }
}

impl FromRequest<App> for Files {
    type Rejection = ApiError;

    async fn from_request(mut request: Request, app: &App) -> ApiResult<Self> {
        let length = request.headers().get(CONTENT_LENGTH);
        let length = length.and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
        if length.is_some_and(|length| length > MAX_UPLOAD_BYTES) {
            return Err(reject_malformed(StatusCode::PAYLOAD_TOO_LARGE, ""));
        }
        DefaultBodyLimit::max(MAX_UPLOAD_BYTES).apply(&mut request);
        let form = Multipart::from_request(request, app).await;
        let mut form =
            form.map_err(|error| reject_malformed(error.status(), &error.body_text()))?;

        let mut files = Vec::new();
        while let Some(mut part) = form.next_field().await? {
            if files.len() == MAX_FILES {
                return Err(
                    Error::Refused(format!("Add at most {MAX_FILES} files at once.")).into(),
                );
            }
            let (incoming, file) = app
                .workspace
                .create_incoming(part.file_name().unwrap_or("table"))?;
            let mut file = BufWriter::with_capacity(CHUNK_BYTES, tokio::fs::File::from_std(file));
            while let Some(chunk) = part.chunk().await? {
                file.write_all(&chunk).await.map_err(Error::from)?;
            }
            file.flush().await.map_err(Error::from)?;
            files.push(incoming);
        }
        if files.is_empty() {
            return Err(Error::Refused("No file arrived. Choose one.".into()).into());
        }
        Ok(Self(files))
    }
}

/// A reply that the browser saves, and never shows.
pub(crate) fn attachment(OutgoingFile { name, file }: OutgoingFile) -> ApiResult<Response> {
    let length = file.metadata().map_err(Error::from)?.len();
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_. ".contains(letter);
    let fallback = name.replace(|letter| !plain(letter), "_");
    let name = name.replace(
        |letter: char| letter.is_control() || "/\\".contains(letter),
        "_",
    );
    let encoded = utf8_percent_encode(&name, NON_ALPHANUMERIC);
    let disposition = format!("attachment; filename=\"{fallback}\"; filename*=UTF-8''{encoded}");
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, disposition),
        (CONTENT_LENGTH, length.to_string()),
    ];
    let stream = ReaderStream::with_capacity(tokio::fs::File::from_std(file), CHUNK_BYTES);
    Ok((headers, Body::from_stream(stream)).into_response())
}
