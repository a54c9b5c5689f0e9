package dev.orrery.app.cli.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only here do all modules' libraries meet, so only here does a clash of their versions show. */
class TarArchivesTest {
  @ParameterizedTest
  @CsvSource({"gz, shop.tgz", "bzip2, shop.tar.bz2", "xz, shop.tar.xz"})
  void aCompressedTarIsRead(String compression, String name, @TempDir Path folder)
      throws Exception {
    CliFixture cli = new CliFixture(folder);
    Path main =
        cli.write(
            "main.yaml",
            "tosca_definitions_version: cloudify_dsl_1_3\nimports: [cloudify/types/types.yaml]\nnode_templates: {idle: {type: cloudify.nodes.Root}}");
    Path archive = folder.resolve(name);
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(
            new CompressorStreamFactory()
                .createCompressorOutputStream(compression, Files.newOutputStream(archive)))) {
      tar.putArchiveEntry(tar.createArchiveEntry(main, "top/blueprint.yaml"));
      Files.copy(main, tar);
      tar.closeArchiveEntry();
    }

    assertThat(cli.run("graph", archive).succeeded().out()).contains("idle");
  }
}
