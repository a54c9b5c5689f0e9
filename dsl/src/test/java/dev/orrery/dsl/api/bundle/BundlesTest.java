package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundlesTest {
  @TempDir Path folder;

  @Test
  void aFileBringsItsFolderLessHistoryAndData() throws IOException {
    write("main.yaml", "scripts/e.sh", ".git/HEAD", ".orrery/x", "state/journal.mv.db", "state/x");

    try (BlueprintSource source = Bundles.open(folder.resolve("main.yaml"), Optional.empty())) {
      assertThat(source.bundle().files()).containsOnlyKeys("main.yaml", "scripts/e.sh");
      assertThat(source.name()).isEqualTo(folder.getFileName().toString());
    }
  }

  @Test
  void ignorePatternsReadAsInGit() throws IOException {
    write(
        "blueprint.yaml",
        "a.log",
        "x/b.log",
        "x/keep.log",
        "top",
        "x/top",
        "out/a",
        "x/out",
        "d/e/f/g",
        "d/g",
        "{a}");
    Files.writeString(
        folder.resolve(".cfyignore"),
        "\uFEFF*.log\r\n# a comment\r\n\r\n!keep.log \r\n/top\r\nout/\r\nd/**/g\r\n{a}\r\n.cfyignore\r\n*.yaml");

    assertThat(filesOf(folder)).containsExactly("blueprint.yaml", "x/keep.log", "x/out", "x/top");
  }

  @Test
  void linksAreFollowedButNotInCircles() throws IOException {
    write("app/blueprint.yaml", "shared/run.sh");
    Files.createSymbolicLink(folder.resolve("app/scripts"), Path.of("../shared"));
    Files.createSymbolicLink(folder.resolve("app/self"), Path.of("."));
    Files.createSymbolicLink(folder.resolve("app/broken"), Path.of("nowhere"));

    assertThat(filesOf(folder.resolve("app"))).containsExactly("blueprint.yaml", "scripts/run.sh");
  }

  @Test
  void theMainFileIsNamedUnlessItIsObvious() throws IOException {
    write("aws.yaml");
    assertThat(Bundles.open(folder, Optional.empty()).mainFile()).hasFileName("aws.yaml");

    write("local.yaml");
    assertThatThrownBy(() -> filesOf(folder)).hasMessageContaining("aws.yaml, local.yaml");
    assertThat(Bundles.open(folder, Optional.of("local.yaml")).mainFile())
        .hasFileName("local.yaml");
    assertThatThrownBy(() -> Bundles.open(folder, Optional.of("../x.yaml")))
        .hasMessageContaining("outside");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "./", "top/"})
  void anArchiveMayHaveATopFolder(String top) throws IOException {
    String[] entries = {top + "blueprint.yaml", top + "scripts/a.sh"};
    assertThat(filesOf(zip(entries))).containsExactly("blueprint.yaml", "scripts/a.sh");
    assertThat(filesOf(tar(entries))).containsExactly("blueprint.yaml", "scripts/a.sh");
  }

  @Test
  void whatWasUnpackedGoesAtTheEnd() throws IOException {
    Path mainFile;
    try (BlueprintSource source =
        Bundles.open(
            zip("top/a.yaml", "top/b.yaml", "__MACOSX/top/._a.yaml"), Optional.of("b.yaml"))) {
      mainFile = source.mainFile();
      assertThat(mainFile).hasContent("top/b.yaml");
      assertThat(source.name()).isEqualTo("shop");
    }
    assertThat(mainFile.getParent().getParent()).doesNotExist();
  }

  @Test
  void anArchiveWritesNothingOutsideItself() throws IOException {
    Path outside = folder.resolve("outside");
    for (String entry : List.of(outside.toString(), "../.." + outside, "a/../../outside")) {
      assertThatThrownBy(() -> filesOf(zip(entry))).hasMessageContaining("leads outside");
      assertThatThrownBy(() -> filesOf(tar(entry))).hasMessageContaining("leads outside");
    }
    assertThatThrownBy(() -> filesOf(tar("door -> " + folder, "door/outside")))
        .hasMessageContaining("leads outside");
    assertThat(outside).doesNotExist();
  }

  @Test
  void linksWithinAnArchiveStayWithinIt() throws IOException {
    Path tar =
        tar("blueprint.yaml", "s/a.sh", "s/b.sh -> a.sh", "here -> .", "up -> here/../s/a.sh");
    try (BlueprintSource source = Bundles.open(tar, Optional.empty())) {
      assertThat(source.bundle().files().get("s/b.sh")).hasContent("s/a.sh");
      assertThat(source.bundle().files().get("up")).hasContent("s/a.sh");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.zip", "x.tar", "x.tgz", "x.tar.bz2"})
  void aBrokenArchiveIsNamed(String name) throws IOException {
    Path broken = Files.writeString(folder.resolve(name), "<html>Not found</html>".repeat(50));
    assertThatThrownBy(() -> filesOf(broken))
        .isInstanceOf(BundleException.class)
        .hasMessageContaining(name);
  }

  @Test
  void aLaterEntryReplacesAnEarlierOneAndAHardLinkKeepsItsContent() throws IOException {
    Path tar = tar("blueprint.yaml", "a", "a => a", "b => a", "./a", "c -> a", "c", "d", "d -> b");

    assertThat(contentsOf(tar))
        .containsAllEntriesOf(Map.of("a", "./a", "b", "a", "c", "c", "d", "a"));
  }

  @Test
  void aZipsNamesAreReadAsWindowsOrUnixWroteThem() throws IOException {
    Charset windows = Charset.forName("IBM437");
    assertThat(filesOf(zip(windows, "app\\", "app\\a.yaml", "app\\x\\côte", "app\\x\\cète")))
        .containsExactly("a.yaml", "x/cète", "x/côte");

    // These are the bytes of UTF-8, with no flag that says so.
    String unmarked = new String("côte".getBytes(UTF_8), windows);
    assertThat(filesOf(zip(windows, "a.yaml", unmarked))).containsExactly("a.yaml", "côte");
    assertThatThrownBy(() -> filesOf(zip(windows, "a.yaml", unmarked, "côte")))
        .hasMessageContaining("two entries that would both have the name côte");
  }

  @Test
  void theOnlyYamlFileIsTheBlueprintThoughAClientSendsTheUsualName() throws IOException {
    Path tar = tar("path/to/app/shop.yml", "path/to/app/inputs.yaml", "path/to/app/._shop.yml");

    try (BlueprintSource source = Bundles.openReceived(tar, "blueprint.yaml")) {
      assertThat(source.mainFile()).hasFileName("shop.yml");
    }
    assertThatThrownBy(() -> Bundles.openReceived(tar, "other.yaml"))
        .hasMessageContaining("has no other.yaml");
  }

  @Test
  void anArchiveIsKnownByItsContent() throws IOException {
    assertThat(filesOf(Files.move(zip("a.yaml"), folder.resolve("x.tar.gz"))))
        .containsExactly("a.yaml");
    assertThat(filesOf(Files.move(tar("a.yaml"), folder.resolve("download"))))
        .containsExactly("a.yaml");
  }

  @Test
  void unpackingStopsAtTheLimits() throws IOException {
    String[] folders =
        IntStream.rangeClosed(0, BundleLimits.MAX_ENTRIES)
            .mapToObj(i -> i + "/")
            .toArray(String[]::new);
    assertThatThrownBy(() -> filesOf(zip(folders))).hasMessageContaining("more than 50000 files");

    Path large = folder.resolve("large.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(large))) {
      out.setLevel(Deflater.BEST_SPEED);
      out.putNextEntry(new ZipEntry("zeros"));
      byte[] zeros = new byte[1 << 20];
      for (long written = 0; written <= BundleLimits.MAX_BYTES; written += zeros.length) {
        out.write(zeros);
      }
    }
    assertThatThrownBy(() -> filesOf(large))
        .hasMessageContaining("large.zip' holds more than 512 MiB");
  }

  @Test
  void aFolderHasTheSameLimit() throws IOException {
    write("blueprint.yaml");
    try (RandomAccessFile image = new RandomAccessFile(folder.resolve("image").toFile(), "rw")) {
      image.setLength(BundleLimits.MAX_BYTES);
    }
    assertThatThrownBy(() -> filesOf(folder)).hasMessageContainingAll("512 MiB", ".cfyignore");
  }

  private static Set<String> filesOf(Path path) {
    try (BlueprintSource source = Bundles.open(path, Optional.empty())) {
      return source.bundle().files().keySet();
    }
  }

  private static Map<String, String> contentsOf(Path path) {
    Map<String, String> contents = new HashMap<>();
    try (BlueprintSource source = Bundles.open(path, Optional.empty())) {
      source
          .bundle()
          .files()
          .forEach(
              (name, file) -> contents.put(name, new String(FileContent.of(file).get(), UTF_8)));
    }
    return contents;
  }

  private void write(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
  }

  private Path zip(String... names) throws IOException {
    return zip(UTF_8, names);
  }

  private Path zip(Charset charset, String... names) throws IOException {
    Path zip = folder.resolve("shop.zip");
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)), charset)) {
      for (String name : names) {
        out.putNextEntry(new ZipEntry(name));
        out.write(name.getBytes(UTF_8));
      }
    }
    return zip;
  }

  /** Each file holds its name. {@code a -> b} is a symbolic link, and {@code a => b} a hard one. */
  private Path tar(String... entries) throws IOException {
    Path tar = folder.resolve("shop.tar.gz");
    try (TarArchiveOutputStream out =
        new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(tar)))) {
      out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (String each : entries) {
        String[] ends = each.split(" [-=]> ", -1);
        byte linkType = each.contains("=>") ? TarConstants.LF_LINK : TarConstants.LF_SYMLINK;
        boolean link = ends.length == 2;
        byte[] content = link ? new byte[0] : each.getBytes(UTF_8);
        TarArchiveEntry entry =
            new TarArchiveEntry(ends[0], link ? linkType : TarConstants.LF_NORMAL, true);
        entry.setLinkName(link ? ends[1] : "");
        entry.setSize(content.length);
        out.putArchiveEntry(entry);
        out.write(content);
        out.closeArchiveEntry();
      }
    }
    return tar;
  }
}
