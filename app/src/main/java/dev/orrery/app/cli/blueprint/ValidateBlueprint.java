package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Show every error in one or more blueprints.")
public final class ValidateBlueprint implements CliCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = MainFileOption.SOURCE_HELP)
  List<Path> files;

  @Mixin MainFileOption mainFile;

  @Override
  public void run(CliSession session) {
    // A jar that would stop an install is an error here too.
    var unused = session.extensions();
    List<Value> results = new ArrayList<>();
    BlueprintCompiler compiler = session.compiler();
    int errors = 0;
    for (Path file : files) {
      Diagnostics found = check(file, compiler);
      errors += found.errors().size();
      if (session.results().json()) {
        results.add(resultOf(file, found));
      } else {
        session.warn(found);
        if (found.errors().isEmpty()) {
          session.terminal().result(file + " is valid");
        }
      }
    }
    if (session.results().json()) {
      session.terminal().json(new Value.Items(results));
    }
    if (errors > 0) {
      throw new CommandFailure(
          CommandFailure.FAILED, errors + (errors == 1 ? " error" : " errors"));
    }
  }

  private Diagnostics check(Path file, BlueprintCompiler compiler) {
    try (BlueprintSource source = mainFile.open(file)) {
      return source.located(compiler.compile(source.mainFile()).diagnostics());
    } catch (BundleException e) {
      return new Diagnostics(
          List.of(Diagnostic.error("unreadable-blueprint", String.valueOf(e.getMessage()))));
    }
  }

  private static Value resultOf(Path file, Diagnostics found) {
    return new JsonBuilder()
        .text("file", file.toString())
        .flag("ok", found.errors().isEmpty())
        .list("errors", found.errors(), JsonViews::of)
        .list("warnings", found.warnings(), JsonViews::of)
        .build();
  }
}
