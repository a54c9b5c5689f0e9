package dev.orrery.engine.store.content;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Digest;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes on the content that blueprints, plugins and histories use, some of it more than once. */
final class ContentUses {
  /** Events are searched as text, since a workflow's memo names a blueprint that it will adopt. */
  private static final Pattern DIGEST = Pattern.compile("\"(\\w+)\":\"([0-9a-f]{64})\"");

  private final Blobs blobs;
  private final ContentStore contents;
  private final Consumer<Digest> used;
  private final Set<Digest> lists = new HashSet<>();
  private final Set<Digest> baselines = new HashSet<>();

  ContentUses(Blobs blobs, Consumer<Digest> used) {
    this.blobs = blobs;
    this.contents = new ContentStore(blobs);
    this.used = used;
  }

  void ofBlueprint(BlueprintInfo blueprint) {
    used.accept(blueprint.plan());
    ofList(blueprint.files());
  }

  /** A list, its files, and those of the blueprints that it imports. */
  void ofList(Digest list) {
    if (lists.add(list)) {
      used.accept(list);
      contents.files(list).files().values().forEach(used);
      StoredSources.importsOf(list, contents).forEach(this::ofList);
    }
  }

  void of(Digest content) {
    used.accept(content);
  }

  /** Every blueprint that the deployment has had, or was about to. */
  void ofBlueprintsIn(String key, History history) {
    history.readStream(key, 0, row -> ofText(row.payload(), "plan"::equals));
  }

  /** All that the deployment may share with others. */
  void ofOwnStream(String key, History history) {
    history.readStream(key, 0, row -> ofText(row.payload(), any -> true));
  }

  /** That, and what its instances' events name. */
  void ofAllStreams(String key, History history) {
    history.readDeployment(key, 0, row -> ofText(row.payload(), any -> true));
  }

  private void ofText(String json, Predicate<String> fields) {
    for (Matcher found = DIGEST.matcher(json); found.find(); ) {
      String field = found.group(1);
      Digest digest = new Digest(found.group(2));
      if (fields.test(field)) {
        used.accept(digest);
      }
      if (field.equals("files") && mayBeList(digest)) {
        ofList(digest);
      } else if (field.equals("baseline") && baselines.add(digest)) {
        blobs
            .get(digest)
            .ifPresent(state -> ofText(new String(state, StandardCharsets.UTF_8), fields));
      }
    }
  }

  /** A user's own value can look like a list's digest. Damaged content might have been a list. */
  private boolean mayBeList(Digest digest) {
    if (lists.contains(digest)) {
      return true;
    }
    Optional<byte[]> content = blobs.get(digest);
    try {
      content.ifPresent(bytes -> StoredJson.read(bytes, StoredFileList.class));
      return content.isPresent();
    } catch (IllegalArgumentException notAList) {
      return !Digest.of(content.orElseThrow()).equals(digest);
    }
  }
}
