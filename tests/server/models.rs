//! The catalogue, uploads, and the operator's folder.

use serde_json::json;

use crate::harness::{Database, KEY};
use crate::{TOY, assert_refused, model_folder};

const CONFIG: &str = include_str!("../fixtures/old.config");

#[test]
fn an_upload_is_checked_and_kept_unlisted_by_its_hash() {
    let database = Database::sqlite();
    let server = database.serve(&[]);
    let upload = |text: &str| server.with_key(KEY, "POST /api/models", &json!({ "name": "mine", "text": text }));
    let listed = server.get("/api/models").text;
    for (text, isa) in
        [(TOY, "aarch64"), (TOY, "aarch64"), (CONFIG, "ptx"), (&pipescope_models::text("ptx/v100.toml"), "ptx")]
    {
        let hosted = upload(text).json();
        assert_eq!(hosted["isa"], isa);
        assert_eq!(server.get(&format!("/api/models/{}", hosted["hash"].as_str().unwrap())).text, text);
    }
    assert_eq!(server.get("/api/models").text, listed);
    assert_eq!(server.get("/model.schema.json").json()["title"], "Pipescope model");

    assert_refused(upload(&TOY.replace("latency = 5", "latncy = 5")), 422, "unknown field `latncy`");
    assert_refused(upload(&TOY.replace("[resources]", "[resources")), 422, "line ");
    assert_refused(upload(&TOY.replace("version = 1", "version = 2")), 422, "format 2");
    assert_refused(upload("-gpgpu_scheduler best"), 422, "gpgpu_scheduler");
    assert_refused(upload("# nothing"), 422, "empty");
    assert_refused(upload(&format!("{TOY}\n[instructions.mull]\nlatency = 2")), 422, "`mull`");
    assert_refused(upload("a\0b"), 422, "not text");
    assert_refused(upload(&"#".repeat((4 << 20) + 1)), 413, "4 MiB");
    assert_refused(server.get("/api/models/0123"), 404, "no model");
}

#[test]
fn the_operators_models_are_listed_beside_the_built_in_ones() {
    let folder = model_folder(&[("Toy core.toml", TOY), ("SM2_OLD/gpgpusim.config", CONFIG), ("notes.txt", "")]);
    let database = Database::sqlite();
    let server = database.serve(&["--models", folder.path().to_str().unwrap()]);
    let models = server.get("/api/models").json();
    let own: Vec<_> = models["models"].as_array().unwrap().iter().rev().take(2).map(|entry| &entry["name"]).collect();
    assert_eq!(own, ["toy-core", "sm2_old"]);
    assert_eq!(server.get("/models/local/toy-core.toml").text, TOY);
    assert!(server.log().contains("notes.txt"));
}

#[test]
fn a_wrong_model_in_the_folder_stops_the_start() {
    for (name, text, words) in
        [("olympus.toml", TOY, "already a model named"), ("a.toml", "version = 1\nisa =", "a.toml:2")]
    {
        let folder = model_folder(&[(name, text)]);
        let done = Database::sqlite().command(&["--models", folder.path().to_str().unwrap()]).output().unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(1) && errors.contains(words), "{errors}");
    }
}
