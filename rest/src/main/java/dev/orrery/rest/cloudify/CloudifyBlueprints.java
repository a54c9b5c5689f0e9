package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;
import static java.util.stream.Collectors.toMap;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.support.Futures;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Blueprints as Cloudify has them: with labels, and with those that failed to compile. */
final class CloudifyBlueprints {
  /** What the engine does not keep of an upload. */
  record Note(
      String id,
      String mainFile,
      List<Label> labels,
      Optional<String> error,
      String createdBy,
      Instant createdAt) {
    /** An error quotes the blueprint's lines, and a viewer gets no file's content. */
    Optional<String> errorFor(Role reader) {
      return reader.covers(Role.OPERATOR)
          ? error
          : error.map(any -> "the blueprint has errors, which an operator can read");
    }
  }

  /** An upload, which has a blueprint unless it failed. */
  record Upload(Note note, Optional<BlueprintInfo> blueprint) {
    static Upload of(BlueprintInfo info, Optional<Note> noted) {
      Instant time = info.createdAt();
      // The note may be of an earlier blueprint with this id.
      List<Label> labels =
          noted.filter(it -> it.createdAt().equals(time)).map(Note::labels).orElse(List.of());
      Note note =
          new Note(info.id(), info.mainFile(), labels, Optional.empty(), info.createdBy(), time);
      return new Upload(note, Optional.of(info));
    }
  }

  private final Orrery engine;
  private final Blueprints blueprints;
  private final Register<Note> notes;

  CloudifyBlueprints(Orrery engine, Documents documents) {
    this.engine = engine;
    this.blueprints = engine.blueprints();
    this.notes = new Register<>(documents, "upload", Note.class, Note::id);
  }

  /** In order of id. */
  Stream<Upload> all() {
    Map<String, Note> noted = notes.all().stream().collect(toMap(Note::id, each -> each));
    Map<String, Upload> all = new TreeMap<>();
    noted.values().forEach(note -> failed(note).ifPresent(upload -> all.put(note.id(), upload)));
    await(blueprints.list())
        .forEach(
            each -> all.put(each.id(), Upload.of(each, Optional.ofNullable(noted.get(each.id())))));
    return all.values().stream();
  }

  Upload get(String id) {
    Optional<Note> note = notes.get(id);
    return Futures.find(blueprints.get(id))
        .map(blueprint -> Upload.of(blueprint, note))
        .or(() -> note.flatMap(CloudifyBlueprints::failed))
        .orElseThrow(() -> ApiError.notFound("there is no blueprint '%s'".formatted(id)));
  }

  private static Optional<Upload> failed(Note note) {
    return note.error().map(any -> new Upload(note, Optional.empty()));
  }

  /** In place of any earlier note with its id. */
  Upload note(Note note, Requester by) {
    // The engine has recorded an upload that succeeded.
    Register<Note> target =
        note.error().isPresent() ? recorded(Act.Action.CREATED, note.id(), by) : notes;
    if (target.change(note.id(), was -> note).isEmpty()) {
      target.add(note);
    }
    return get(note.id());
  }

  void delete(String id, Requester by) {
    if (notes.get(id).flatMap(Note::error).isPresent()
        && Futures.find(blueprints.get(id)).isEmpty()) {
      recorded(Act.Action.DELETED, id, by).remove(id);
    } else {
      ApiError.awaitOr(
          "dependent_exists_error", engine.as(by).blueprints().delete(id), Refusal.Reason.CONFLICT);
      if (Futures.find(blueprints.get(id)).isEmpty()) {
        notes.remove(id);
      }
    }
  }

  private Register<Note> recorded(Act.Action action, String id, Requester by) {
    Act act = Act.of(Act.Subject.BLUEPRINT, action, id, by, Instant.now());
    return notes.with(new Recording(act.withDetail("an invalid upload")));
  }
}
