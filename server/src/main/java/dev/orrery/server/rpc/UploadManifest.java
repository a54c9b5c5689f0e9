package dev.orrery.server.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.BlueprintContents;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.bundle.PrivateFiles;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.rest.support.Tarball;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Says how to unpack the archive that goes with a call.
 *
 * @param main the main file's name in the archive
 * @param origin its path where it came from, for diagnostics
 * @param downloads what its sender has downloaded for it, which the server then need not
 * @param leftOut the paths of the inputs files and keys that its sender has kept back
 */
record UploadManifest(String main, String origin, Sources downloads, List<String> leftOut) {
  /**
   * Packs all that the blueprint reads, also from beside its folder. It is compiled to find that
   * out.
   */
  static UploadManifest pack(Bundle bundle, BlueprintCompiler compiler, Path archive)
      throws IOException {
    Compilation<Compiled> compilation =
        compiler.within(bundle.within()).compileWithSources(bundle.mainFile());
    Compiled compiled =
        compilation.result().orElseThrow(() -> new InvalidInput(compilation.diagnostics()));
    Sources sources = compiled.sources();
    Map<String, Supplier<byte[]>> files = new TreeMap<>();
    Map<String, Sources.File> downloaded = new TreeMap<>();
    sources
        .files()
        .forEach(
            (name, file) -> {
              if (sources.downloads().containsValue(name)) {
                downloaded.put(name, file);
              } else {
                files.put(name, () -> file.text().getBytes(UTF_8));
              }
            });
    CompiledBundle kept = new CompiledBundle(compiled, bundle);
    BlueprintContents.of(kept).forEach((name, file) -> files.put(name, contentOf(name, file)));
    PrivateFiles.rulesFileOf(bundle)
        .ifPresent(file -> files.put(file.getFileName().toString(), FileContent.of(file)));
    return new UploadManifest(
        Tarball.write(archive, "blueprint", files) + "/" + bundle.mainFile().getFileName(),
        bundle.mainFile().toString(),
        new Sources("", downloaded, sources.downloads(), Map.of(), Map.of()),
        List.copyOf(kept.bundle().leftOut()));
  }

  /** The bundle that its sender had. */
  Bundle bundleOf(BlueprintSource unpacked) {
    return unpacked.bundle().reusing(downloads).leavingOut(leftOut);
  }

  /** A plugin has no main file. */
  static UploadManifest pack(PluginArchive plugin, Path archive) throws IOException {
    Map<String, Supplier<byte[]>> files = new TreeMap<>(plugin.contents());
    return new UploadManifest(Tarball.write(archive, "plugin", files), "", Sources.NONE, List.of());
  }

  private static FileContent contentOf(String name, Path file) {
    if (name.startsWith("/")) {
      throw Refusal.unsupported(
          "the script %s has an absolute path, and cannot be sent to another process"
              .formatted(name));
    }
    return FileContent.of(file);
  }

  /** Names the files as their sender knows them. */
  Diagnostics located(Diagnostics diagnostics, BlueprintSource unpacked) {
    return new Diagnostics(
        diagnostics.all().stream()
            .map(each -> each.at(each.span().map(span -> located(span, unpacked))))
            .toList());
  }

  private Span located(Span span, BlueprintSource unpacked) {
    if (!span.file().startsWith(unpacked.within().orElseThrow().toString())) {
      return span;
    }
    Path folder = unpacked.mainFile().resolveSibling(".").normalize();
    Path relative = folder.relativize(Path.of(span.file()));
    String file = Path.of(origin).resolveSibling(relative).normalize().toString();
    return new Span(file, span.line(), span.column(), span.length(), span.sourceLine());
  }
}
