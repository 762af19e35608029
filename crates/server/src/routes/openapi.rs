//! Fills in what every operation shares, so that handlers declare only what is their own.

use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::{Content, OpenApi, Ref, RefOr, Required, ResponseBuilder};
use utoipa::{OpenApi as _, PartialSchema};

use crate::error::ApiError;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Reins", description = "The API behind the Reins page."),
    components(schemas(ApiError, reins_script::sentence::FormChoice))
)]
struct Base;

pub(crate) fn document() -> OpenApi {
    let mut document = Base::openapi().merge_from(super::all().into_openapi());
    for (path, item) in &mut document.paths.paths {
        let operations = [
            &mut item.get,
            &mut item.post,
            &mut item.put,
            &mut item.patch,
            &mut item.delete,
        ];
        for operation in operations.into_iter().flatten() {
            add_path_parameters(operation, path);
            add_error(operation);
        }
    }
    document
}

fn add_path_parameters(operation: &mut Operation, path: &str) {
    let parameters = operation.parameters.get_or_insert_default();
    let names = path
        .split('/')
        .filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    for name in names {
        if !parameters
            .iter()
            .any(|known| matches!(known, RefOr::T(known) if known.name == name))
        {
            let parameter = ParameterBuilder::new()
                .name(name)
                .parameter_in(ParameterIn::Path)
                .required(Required::True)
                .schema(Some(String::schema()));
            parameters.push(parameter.build().into());
        }
    }
}

fn add_error(operation: &mut Operation) {
    let body = Content::new(Some(Ref::from_schema_name("ApiError")));
    let error = ResponseBuilder::new()
        .description("What went wrong")
        .content("application/json", body);
    let responses = &mut operation.responses.responses;
    responses.insert("default".into(), error.build().into());
}
