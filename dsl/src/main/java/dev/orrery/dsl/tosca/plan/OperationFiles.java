package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.tosca.ImplementationInputs.File;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.TemplateReader;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says which files an operation is given. */
record OperationFiles(
    ArtifactFiles artifacts, FunctionTranslator functions, TemplateReader templates) {
  String pathOf(Yaml file, FunctionScope scope) {
    return artifacts.pathOf(artifactOf(file, scope));
  }

  boolean exists(String path) {
    return artifacts.files().isFile(path);
  }

  List<File> dependencies(Yaml implementation, FunctionScope scope) {
    return implementation.get("dependencies").items().stream()
        .filter(each -> !DependencySettings.isSetting(each))
        .map(each -> artifacts.use(artifactOf(each, scope), Optional.empty(), false))
        .flatMap(use -> use.files().stream())
        .toList();
  }

  /** A file may be named by the name of one of the node's artifacts. */
  private Yaml artifactOf(Yaml given, FunctionScope scope) {
    String name = given.get("file").display();
    templates.checkArtifact(name, given);
    return scope.node().orElseThrow().type().artifacts().getOrDefault(name, given);
  }

  /** Those that its inputs or its node's properties ask for, and those that it deploys. */
  Stream<File> artifacts(
      InterfaceOperation operation, Map<String, FieldDefinition> inputs, FunctionScope scope) {
    List<ArtifactFiles.Use> uses = new ArrayList<>(askedFor(inputs, scope));
    if (scope.relationship().isEmpty()) {
      ToscaType node = scope.node().orElseThrow().type();
      uses.addAll(askedFor(node.properties(), scope));
      for (Yaml artifact : node.artifacts().values()) {
        Optional<Expression> path = artifact.get("deploy_path").text().map(Expression::text);
        if (path.isPresent() && deployer(node).equals(Optional.of(operation.written()))) {
          uses.add(artifacts.use(artifact, path, false));
        }
      }
    }
    return uses.stream().flatMap(use -> use.files().stream());
  }

  private List<ArtifactFiles.Use> askedFor(
      Map<String, FieldDefinition> fields, FunctionScope scope) {
    return fields.values().stream()
        .flatMap(field -> field.given().stream())
        .flatMap(FunctionCall::allIn)
        .filter(call -> call.function().equals("get_artifact"))
        .flatMap(call -> functions.artifact(call, scope).stream())
        .toList();
  }

  /**
   * Artifacts with a deploy_path go with the first operation of the install that is implemented.
   */
  private static Optional<String> deployer(ToscaType node) {
    Map<String, ToscaType.Operation> standard =
        node.interfaces().getOrDefault("Standard", ToscaType.Interface.NOTHING).operations();
    return Stream.of("create", "configure", "start")
        .filter(name -> standard.containsKey(name) && !standard.get(name).implementation().isNull())
        .findFirst()
        .map(name -> "Standard." + name);
  }

  void warnOfUndeployed(EntityTemplate node) {
    for (Map.Entry<String, Yaml> artifact : node.type().artifacts().entrySet()) {
      Yaml path = artifact.getValue().get("deploy_path");
      if (!path.isNull() && deployer(node.type()).isEmpty()) {
        templates
            .report()
            .warning(
                "idle-artifact",
                path.span(),
                "'%s' is not deployed, since '%s' has no create, configure or start",
                artifact.getKey(),
                node.name());
      }
    }
  }
}
