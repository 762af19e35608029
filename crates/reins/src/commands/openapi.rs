use crate::report::{Failure, Report};

pub fn run(report: &mut Report) -> Result<(), Failure> {
    report.print(reins_server::openapi_json());
    Ok(())
}
