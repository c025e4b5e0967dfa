//! Choosing a key or a metric.

use eframe::egui::{self, Ui};
use quarterstep_sim::schema::{Field, Kind, Range};
use quarterstep_sim::{Scene, Take};

use crate::widgets::{matches, search_box};

/// Every number and choice below `table`, with list items by name where they have one.
fn collect(scene: &Scene, key: &str, field: &Field, keys: &mut Vec<String>) {
    let short = key.strip_prefix("params.").unwrap_or(key);
    match &field.kind {
        Kind::Number(_) | Kind::Choice(_) | Kind::Flag => keys.push(short.to_owned()),
        Kind::Vector { len, .. } => {
            keys.extend(["x", "y", "z"].iter().take(*len).map(|axis| format!("{short}.{axis}")))
        }
        Kind::Table(fields) => {
            fields.iter().for_each(|it| collect(scene, &format!("{key}.{}", it.name), it, keys))
        }
        Kind::List(item) => {
            for (index, value) in
                scene.written(key).as_array().into_iter().flatten().enumerate().take(200)
            {
                let name = value["name"]
                    .as_str()
                    .filter(|it| !it.is_empty())
                    .map_or(index.to_string(), str::to_owned);
                match item.field("at").filter(|_| key == "input") {
                    Some(_) => keys.push(format!("{key}.{name}.at")),
                    None => collect(scene, &format!("{key}.{name}"), item, keys),
                }
            }
        }
        Kind::Curve(_) | Kind::Text | Kind::Opaque => {}
        _ => {}
    }
}

/// What a sweep can vary, the scene's featured keys first.
pub fn variable_keys(scene: &Scene) -> Vec<String> {
    let mut keys = Vec::new();
    for name in ["input", "params", "tick_rate", "seed"] {
        scene
            .system()
            .schema
            .field(name)
            .into_iter()
            .for_each(|field| collect(scene, name, field, &mut keys));
    }
    collect(scene, "setup", &scene.setup_in_use(), &mut keys);
    keys.sort_by_key(|key| {
        scene.view().featured.iter().position(|it| it == key).unwrap_or(usize::MAX)
    });
    keys
}

pub fn range_of(scene: &Scene, key: &str) -> Option<Range> {
    let (Kind::Number(range) | Kind::Vector { range, .. }) = scene.field(key).ok()?.kind else {
        return None;
    };
    Some(range)
}

/// A span round a key's value that is worth exploring.
pub fn span_round(scene: &Scene, key: &str, range: Range) -> [f64; 2] {
    let value = scene.value(key).as_f64().unwrap_or(0.0);
    let half = match key {
        "seed" => 10.0,
        _ if key.starts_with("input.") => 0.4,
        _ if value == 0.0 || key.starts_with("setup.") => (0.5 * (range.max - range.min)).min(1.0),
        _ => 0.5 * value.abs(),
    };
    [value - half, value + half].map(|end| ((end * 1e4).round() / 1e4).clamp(range.min, range.max))
}

/// A list to search. Returns the key that was clicked.
pub fn key_ui(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    keys: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let (id, mut chosen) = (ui.scope_id().with((name, "query")), None);
    let combo = egui::ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(width)
        .height(380.0)
        .truncate();
    let combo =
        combo.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            let mut query: String = ui.data_mut(|data| data.get_temp(id)).unwrap_or_default();
            search_box(ui, &mut query, "Search the keys");
            for key in keys().into_iter().filter(|key| matches(&query, &[key])) {
                if ui.selectable_label(key == shown, &key).clicked() {
                    chosen = Some(key);
                    ui.close();
                }
            }
            ui.data_mut(|data| data.insert_temp(id, query));
        });
    combo.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name));
    chosen
}

/// A box to type a metric in, with the likely ones in a menu beside it.
pub fn metric_ui(ui: &mut Ui, name: &str, metric: &mut String, take: &Take) {
    ui.horizontal(|ui| {
        let label = ui.label(name);
        let edit = egui::TextEdit::singleline(metric).hint_text("such as max(speed)");
        ui.add(edit.desired_width(ui.available_width() - 48.0)).labelled_by(label.id).on_hover_text(
            "min, max, mean, rms or final of a channel; first or seconds of a condition; count of a kind of finding; or passed",
        );
        ui.menu_button("…", |ui| {
            for likely in ["passed".to_owned()].into_iter().chain(take.telling_metrics()) {
                if ui.button(&likely).clicked() {
                    *metric = likely;
                }
            }
        });
    });
}
