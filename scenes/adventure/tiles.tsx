<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="wuxia" tilewidth="16" tileheight="16" tilecount="60" columns="15">
 <image source="../../assets/wuxia/tiles.png" width="240" height="64"/>
</tileset>
