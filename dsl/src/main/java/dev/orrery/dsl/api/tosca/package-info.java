/** What the TOSCA front end puts in a plan for the plugins that run it. */
package dev.orrery.dsl.api.tosca;
