pub fn cases(_: &mut criterion::Criterion) {}
