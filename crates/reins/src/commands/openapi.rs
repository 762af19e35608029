//! `reins openapi` prints the OpenAPI document.

use crate::report::{Failure, Report};

pub(crate) fn run(report: &mut Report) -> Result<(), Failure> {
    report.print(reins_server::openapi_json());
    Ok(())
}
