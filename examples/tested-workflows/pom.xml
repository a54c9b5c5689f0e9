<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>site</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <orrery.version>0.1.0</orrery.version>
  </properties>

  <dependencies>
    <!-- Orrery has this when it loads the jar. -->
    <dependency>
      <groupId>dev.orrery</groupId>
      <artifactId>orrery-engine</artifactId>
      <version>${orrery.version}</version>
      <scope>provided</scope>
    </dependency>

    <!-- Simulations of Python workflows need this. -->
    <dependency>
      <groupId>dev.orrery</groupId>
      <artifactId>orrery-plugins</artifactId>
      <version>${orrery.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- All simulations need this. -->
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-actor-testkit-typed_2.13</artifactId>
      <version>1.7.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <!-- The folder that orrery.conf names. -->
          <outputDirectory>${project.build.directory}/extensions</outputDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
