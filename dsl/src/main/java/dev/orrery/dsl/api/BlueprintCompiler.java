package dev.orrery.dsl.api;

import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.cloudify.CloudifyFrontEnd;
import dev.orrery.dsl.imports.ImportContext;
import dev.orrery.dsl.imports.ImportUrls;
import dev.orrery.dsl.imports.UnresolvedImport;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.topology.ExistingInstances;
import dev.orrery.dsl.topology.TopologyBuilder;
import dev.orrery.dsl.tosca.ToscaFrontEnd;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Compiles blueprints. It is immutable: each {@code with} method gives a changed copy. */
public final class BlueprintCompiler {
  private final ImportContext context;

  /**
   * A compiler that finds imports beside the importing file and in the built-in library. It is
   * offline.
   */
  public BlueprintCompiler() {
    this(ImportContext.offline());
  }

  private BlueprintCompiler(ImportContext context) {
    this.context = context;
  }

  /** A copy that reads the given file wherever an import is written as that key. */
  public BlueprintCompiler withImportMap(Map<String, Path> importMap) {
    return new BlueprintCompiler(context.withImportMap(importMap));
  }

  /**
   * A copy that rewrites and downloads imports. It and its own copies ask for each URL once,
   * however much they compile.
   */
  public BlueprintCompiler withSettings(ImportSettings settings) {
    return new BlueprintCompiler(context.withSettings(settings));
  }

  /** A copy that finds {@code blueprint:} and {@code plugin:} imports there. */
  public BlueprintCompiler withStored(StoredImports uploaded) {
    return new BlueprintCompiler(context.withStored(uploaded));
  }

  /**
   * A copy that takes from an earlier compilation the files that it downloaded, and the blueprints
   * that are no longer uploaded.
   */
  public BlueprintCompiler reusing(Sources earlier) {
    return new BlueprintCompiler(context.reusing(earlier));
  }

  /** A copy whose blueprints may name no file outside this folder, if one is given. */
  public BlueprintCompiler within(Optional<Path> folder) {
    return new BlueprintCompiler(context.confinedTo(folder));
  }

  /**
   * Compiles a blueprint with its imports. Diagnostics name files as {@code mainFile} leads to
   * them.
   */
  public Compilation<Plan> compile(Path mainFile) {
    return compileWithSources(mainFile).map(Compiled::plan);
  }

  /** Compiles a blueprint, and also gives all that was read for it. */
  public Compilation<Compiled> compileWithSources(Path mainFile) {
    DiagnosticReport report = new DiagnosticReport();
    Compilation<Compiled> done =
        report.finish(
            SourceText.read(mainFile, report::add)
                .flatMap(text -> compile(mainFile, text, report)));
    return new Compilation<>(
        done.result(),
        new Diagnostics(done.diagnostics().all().stream().map(ImportUrls::masked).toList()));
  }

  /** The version line picks the front end, and with it the version of YAML. */
  private Optional<Compiled> compile(Path mainFile, SourceText text, DiagnosticReport report) {
    DiagnosticReport asCloudify = new DiagnosticReport();
    Optional<Yaml> root = YamlReader.read(text, YamlVersion.V1_1, asCloudify);
    if (root.filter(ToscaFrontEnd::claims).isPresent()) {
      return YamlReader.read(text, YamlVersion.V1_2, report)
          .flatMap(template -> ToscaFrontEnd.compile(mainFile, text, template, context, report));
    }
    asCloudify.diagnostics().all().forEach(report::add);
    return root.flatMap(
        blueprint -> CloudifyFrontEnd.compile(mainFile, text, blueprint, context, report));
  }

  /**
   * Checks the inputs, folds static functions and makes the instances. It reads no file.
   *
   * @param newInstanceId gives a whole new id for an instance of the named node or scaling group.
   *     For one plan and one set of inputs it is always asked in the same order.
   */
  public static Compilation<Topology> instantiate(
      Plan plan, Value.Dict inputs, UnaryOperator<String> newInstanceId) {
    return instantiate(plan, inputs, newInstanceId, Secrecy.NONE);
  }

  /** The same, with sensitive inputs and all that is computed from them encrypted. */
  public static Compilation<Topology> instantiate(
      Plan plan, Value.Dict inputs, UnaryOperator<String> newInstanceId, Secrecy secrecy) {
    DiagnosticReport report = new DiagnosticReport();
    return report.finish(
        TopologyBuilder.run(
            plan, inputs, ExistingInstances.NOTHING, newInstanceId, secrecy, report));
  }

  /**
   * Saves a blueprint's archive, of at most so many bytes, under the rules for imports. It gives
   * any error.
   */
  public Diagnostics download(String url, Path file, long limit) {
    try {
      context.downloads().save(ImportUrls.parse(url).normalize(), file, limit);
      return new Diagnostics(List.of());
    } catch (UnresolvedImport e) {
      return new Diagnostics(List.of(e.diagnostic()));
    }
  }
}
