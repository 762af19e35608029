//! Requests on small tables, each with the sentences that it must give.
