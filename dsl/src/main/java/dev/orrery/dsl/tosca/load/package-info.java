/** First pass: reads a template's files, checks their keys and merges them into one. */
package dev.orrery.dsl.tosca.load;
