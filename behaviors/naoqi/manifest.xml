<?xml version="1.0" encoding="UTF-8"?>
<package uuid="pepper-app" version="1.2.0">
  <names>
    <name lang="en_US">Joint attention</name>
  </names>
  <!-- With any language listed, a robot in another one would refuse this package the focus. -->
  <supportedLanguages/>
  <descriptionLanguages>
    <language>en_US</language>
  </descriptionLanguages>
  <contents>
    <behaviorContent path=".">
      <userRequestable/>
      <nature>interactive</nature>
      <permissions>
        <permission>canRunOnPod</permission>
      </permissions>
    </behaviorContent>
  </contents>
  <requirements>
    <naoqiRequirement minVersion="2.5"/>
  </requirements>
  <services>
    <service name="attention" execStart="/bin/sh start.sh" autorun="true"/>
  </services>
</package>
