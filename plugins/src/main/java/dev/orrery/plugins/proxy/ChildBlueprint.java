package dev.orrery.plugins.proxy;

import static dev.orrery.api.Refusal.Reason.ALREADY_EXISTS;
import static dev.orrery.api.Refusal.Reason.CONFLICT;
import static dev.orrery.api.Refusal.Reason.NOT_FOUND;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Caller;
import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.bundle.PrivateFiles;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The blueprint that a node uploads, or finds uploaded. */
record ChildBlueprint(Invocation call, InputMap config, ResourceReader resources) {
  private static final ValuePath ID = ValuePath.of("blueprint", "id");

  /** The ids with a suffix that were uploaded for the node, also by a check for drift. */
  private static final ValuePath VERSIONS = ValuePath.of("blueprint", "versions");

  private static final int SUFFIX_LENGTH = 8;

  private RuntimeProperties own() {
    return call.subject().runner().runtimeProperties();
  }

  private String configuredId() {
    return config.text("id").orElse(call.subject().runner().id());
  }

  /** The one that the node has now. */
  String id() {
    return own().get(ID).map(Value::display).orElseGet(this::configuredId);
  }

  Outcome upload() throws IOException, InterruptedException {
    own().set(ID, Value.of(provide()));
    return Outcome.done();
  }

  /** For a node whose blueprint others know by its id, so that no other id will do. */
  Outcome uploadUnderItsOwnId() throws IOException, InterruptedException {
    if (!provide().equals(configuredId())) {
      deleteUnused(versions());
      return Outcome.aborted(
          "the blueprint '%s' exists with other files than the archive's; delete it, or give another id"
              .formatted(configuredId()));
    }
    own().set(ID, Value.of(configuredId()));
    return Outcome.done();
  }

  /**
   * Sees to it that the blueprint is uploaded, and gives its id. An upload is never replaced, so
   * where the configured id has other files, the archive gets that id with a suffix.
   */
  String provide() throws IOException, InterruptedException {
    config.refuse("blueprints have no labels", "labels");
    String id = configuredId();
    Optional<BlueprintInfo> present = find(id);
    boolean external = config.isOn("external_resource");
    if (present.isPresent() && (external || config.text("blueprint_archive").isEmpty())) {
      return id;
    }
    if (external) {
      throw Refusal.notFound("there is no blueprint '%s'; upload it first".formatted(id));
    }
    String archive = config.required("blueprint_archive");
    Path copy = Files.createTempFile("orrery-", "-" + ResourceReader.fileName(archive));
    try {
      resources.copy(call, archive, copy);
      return store(copy);
    } catch (NoSuchFileException | BundleException e) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          String.valueOf(e.getMessage()).replace(copy.toString(), WebUrls.shown(archive)),
          e);
    } finally {
      Files.delete(copy);
    }
  }

  private String store(Path archive) throws IOException, InterruptedException {
    try (BlueprintSource source =
        Bundles.open(
            archive, Optional.of(config.text("main_file_name").orElse("blueprint.yaml")))) {
      Bundle bundle = source.bundle();
      SortedMap<String, Digest> files = new TreeMap<>();
      for (Map.Entry<String, Path> file : bundle.files().entrySet()) {
        files.put(file.getKey(), Digest.of(FileContent.of(file.getValue())));
      }
      String mainFile = bundle.mainFile().getFileName().toString();
      String id = configuredId();
      if (!uploadAs(id, bundle) && !holds(id, bundle, files)) {
        Digest digest = Digest.of((mainFile + files).getBytes(StandardCharsets.UTF_8));
        id += "-" + digest.hex().substring(0, SUFFIX_LENGTH);
        own().set(VERSIONS, Value.Items.texts(Stream.concat(versions(), Stream.of(id)).distinct()));
        var unused = uploadAs(id, bundle);
      }
      return id;
    }
  }

  /** False if the id is taken. */
  private boolean uploadAs(String id, Bundle bundle) throws InterruptedException {
    String caller = call.neighbourhood().caller().name();
    // Another instance of this node may be quicker.
    return find(id).isEmpty()
        && ask(engine -> engine.blueprints().upload(id, bundle, caller), ALREADY_EXISTS)
            .isPresent();
  }

  /** An upload has more files than its archive where it imports others, and lacks inputs files. */
  private boolean holds(String id, Bundle bundle, Map<String, Digest> files)
      throws IOException, InterruptedException {
    Neighbourhood neighbourhood = call.neighbourhood();
    Optional<UploadedBlueprint> stored =
        neighbourhood.call(engine -> completedStage(engine.blueprints().forImport().find(id)));
    if (stored.isEmpty()
        || find(id).filter(found -> bundle.mainFile().endsWith(found.mainFile())).isEmpty()) {
      return false;
    }
    Compiled compiled =
        new Compiled(
            neighbourhood.call(engine -> engine.blueprints().plan(id)), stored.get().sources());
    for (String path : PrivateFiles.withoutUnused(compiled, bundle).files().keySet()) {
      Supplier<byte[]> content = stored.get().resources().get(path);
      if (content == null || !Digest.of(FileContent.of(content)).equals(files.get(path))) {
        return false;
      }
    }
    return true;
  }

  /** Notes that the child has moved to this blueprint, and lets go of the ones before it. */
  void moveTo(String id) throws InterruptedException {
    if (!id.equals(id())) {
      deleteUnused(all().filter(each -> !each.equals(id)));
      own().set(ID, Value.of(id));
      if (versions().findAny().isPresent()) {
        own().set(VERSIONS, Value.Items.texts(versions().filter(id::equals)));
      }
    }
  }

  Outcome delete() throws InterruptedException {
    deleteUnused(all());
    own().remove(ValuePath.of("blueprint"));
    return Outcome.done();
  }

  private Stream<String> versions() {
    return own().get(VERSIONS).orElse(Value.none()) instanceof Value.Items ids
        ? ids.values().stream().map(Value::display)
        : Stream.empty();
  }

  private Stream<String> all() {
    return config.isOn("external_resource")
        ? versions()
        : Stream.concat(versions(), Stream.of(id(), configuredId()));
  }

  /** Deletes those that this deployment uploaded, and of which no deployment is left. */
  private void deleteUnused(Stream<String> ids) throws InterruptedException {
    for (String id : ids.distinct().toList()) {
      boolean ours =
          find(id)
              .flatMap(found -> Caller.named(found.createdBy()))
              .filter(caller -> caller.deploymentId().equals(call.deploymentId()))
              .isPresent();
      if (ours) {
        var unused = ask(engine -> engine.blueprints().delete(id), CONFLICT, NOT_FOUND);
      }
    }
  }

  private Optional<BlueprintInfo> find(String id) throws InterruptedException {
    return ask(engine -> engine.blueprints().get(id), NOT_FOUND);
  }

  /** The engine's answer, or none if it refuses for one of the expected reasons. */
  private <T> Optional<T> ask(
      Function<Orrery, CompletionStage<T>> request, Refusal.Reason... expected)
      throws InterruptedException {
    try {
      return Optional.ofNullable(call.neighbourhood().call(request));
    } catch (Refusal e) {
      if (!List.of(expected).contains(e.reason())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
