<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village" tilewidth="16" tileheight="16" tilecount="45" columns="9">
 <image source="../../assets/village/tiles.png" width="144" height="80"/>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="200"/>
   <frame tileid="41" duration="200"/>
  </animation>
 </tile>
</tileset>
