//! Asking, answering and revealing.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use pipescope_core::lesson::{Answer, Question};
use pipescope_core::limits;
use pipescope_core::scenario::Scenario;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::access::{Insider, Number, Teacher};
use super::{check_size, parse, read_scenario};
use crate::http::error::{Error, blocking};
use crate::http::extract::JsonText;
use crate::http::{Server, Shared};
use crate::rooms::events::{Raw, raw};
use crate::store::Refusal;
use crate::worker::{Exam, Marks};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asking {
    scenario: Raw,
    question: Question,
}

/// A question as it was asked, and the answer of the participant that the request named.
#[derive(Serialize, TS)]
pub struct Asked {
    #[ts(as = "Scenario")]
    scenario: Raw,
    #[ts(as = "Question")]
    question: Raw,
    #[ts(as = "Option<Answer>")]
    answer: Option<Raw>,
}

#[derive(Deserialize)]
pub struct Whose {
    participant: Option<i64>,
}

pub async fn ask(
    State(server): Shared,
    Teacher(room): Teacher,
    body: JsonText,
) -> Result<(StatusCode, Json<Value>), Error> {
    let Asking { scenario, question } = parse("the question", body, limits::ROOM_SCENARIO_BYTES).await?;
    let mut scenario = blocking(move || read_scenario(scenario.get())).await?;
    let (model, hosted) = server.pin_model(&mut scenario).await?;
    let (scenario_json, question_json) = (json!(scenario).to_string(), json!(question).to_string());
    let posing = server.workers.pose(Exam { scenario, model, question }).await;
    let posing = posing.map_err(|why| Error::stopped("the question", why))?.map_err(Error::unusable)?;
    check_size("the question", posing.posed.len(), limits::ROOM_SCENARIO_BYTES)?;
    let number = server.store.ask(&room, &scenario_json, hosted.as_ref(), &question_json, &posing).await?;
    Ok((StatusCode::CREATED, Json(json!({ "number": number }))))
}

pub async fn read(
    State(server): Shared,
    Teacher(room): Teacher,
    Number(number): Number,
    whose: Result<Query<Whose>, QueryRejection>,
) -> Result<Json<Asked>, Error> {
    let Query(Whose { participant }) = whose.map_err(|error| Error::new(error.status(), error.body_text()))?;
    let unknown = |what| Error::new(StatusCode::NOT_FOUND, format!("the room has no such {what}"));
    let (scenario, question) = server.store.question(&room, number).await?.ok_or_else(|| unknown("question"))?;
    let mut answer = None;
    if let Some(participant) = participant {
        answer =
            Some(raw(server.store.answer_of(&room, number, participant).await?.ok_or_else(|| unknown("answer"))?));
    }
    Ok(Json(Asked { scenario: raw(scenario), question: raw(question), answer }))
}

pub async fn reveal(
    State(server): Shared,
    Teacher(room): Teacher,
    Number(number): Number,
) -> Result<StatusCode, Error> {
    server.store.end_question(&room, number, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn close(State(server): Shared, Teacher(room): Teacher, Number(number): Number) -> Result<StatusCode, Error> {
    server.store.end_question(&room, number, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn judge(server: &Server, room: &str, number: i64, answers: Vec<Answer>) -> Result<Marks, Error> {
    let (scenario, question) = server.store.question(room, number).await?.ok_or(Refusal::NoRoom)?;
    let mut scenario = blocking(move || Scenario::from_json(&scenario).map_err(Error::internal)).await?;
    let question = serde_json::from_str(&question).map_err(|_| Error::internal("a stored question is unreadable"))?;
    let (model, _) = server.pin_model(&mut scenario).await?;
    server
        .workers
        .judge(Exam { scenario, model, question }, answers)
        .await
        .map_err(|why| Error::stopped("the answer", why))
}

/// The reply does not say whether the answer is right.
pub async fn answer(
    State(server): Shared,
    Insider { room, student }: Insider,
    Number(number): Number,
    body: JsonText,
) -> Result<StatusCode, Error> {
    let student = student.ok_or_else(|| Error::new(StatusCode::FORBIDDEN, "only a participant may answer"))?;
    let answer: Answer = parse("the answer", body, limits::ROOM_ANSWER_BYTES).await?;
    if !server.store.is_open(&room, number).await? {
        return Err(Refusal::NotOpen.into());
    }
    let json = json!(answer).to_string();
    let judging = |answers| judge(&server, &room, number, answers);
    let mark = server.rooms.judge.mark((&room, number), (&json, answer), judging).await?.map_err(Error::unusable)?;
    server.store.answer(&room, number, student, &json, &mark).await?;
    Ok(StatusCode::NO_CONTENT)
}
