package dev.orrery.plugins.proxy;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Caller;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.input.Settings;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The blueprint that a node uploads, or finds uploaded. */
record ChildBlueprint(Invocation call, Settings config, Resources resources) {
  private static final ValuePath ID = ValuePath.of("blueprint", "id");

  String id() {
    return config.text("id").orElse(call.subject().runner().id());
  }

  Outcome upload() throws IOException, InterruptedException {
    config.refuse("blueprints have no labels", "labels");
    call.subject().runner().runtimeProperties().set(ID, Value.of(id()));
    if (find().isPresent()) {
      return Outcome.done();
    }
    if (config.isOn("external_resource")) {
      return Outcome.aborted("there is no blueprint '%s'; upload it first".formatted(id()));
    }
    String archive = config.required("blueprint_archive");
    Path copy = Files.createTempFile("orrery-", "-" + Resources.fileName(archive));
    try {
      Files.write(copy, resources.read(call, archive));
      store(copy);
      return Outcome.done();
    } catch (NoSuchFileException | BundleException e) {
      return Outcome.aborted(String.valueOf(e.getMessage()).replace(copy.toString(), archive));
    } finally {
      Files.delete(copy);
    }
  }

  private void store(Path archive) throws InterruptedException {
    Neighbourhood around = call.neighbourhood();
    try (BlueprintSource source =
        Bundles.open(
            archive, Optional.of(config.text("main_file_name").orElse("blueprint.yaml")))) {
      around.call(
          engine -> engine.blueprints().upload(id(), source.bundle(), around.caller().name()));
    } catch (Refusal e) {
      // Another instance of this node may have been quicker.
      if (e.reason() != Refusal.Reason.ALREADY_EXISTS) {
        throw e;
      }
    }
  }

  /** Deletes it if this deployment uploaded it, and no deployment of it is left. */
  Outcome delete() throws InterruptedException {
    boolean ours =
        find()
            .flatMap(found -> Caller.named(found.createdBy()))
            .filter(caller -> caller.deploymentId().equals(call.deploymentId()))
            .isPresent();
    try {
      if (ours && !config.isOn("external_resource")) {
        call.neighbourhood().call(engine -> engine.blueprints().delete(id()));
      }
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.CONFLICT && e.reason() != Refusal.Reason.NOT_FOUND) {
        throw e;
      }
    }
    return Outcome.done();
  }

  private Optional<BlueprintInfo> find() throws InterruptedException {
    try {
      return Optional.of(call.neighbourhood().call(engine -> engine.blueprints().get(id())));
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
