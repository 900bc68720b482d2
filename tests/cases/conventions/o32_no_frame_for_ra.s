# $ra is stored at 0($sp) with no frame, in a word that no caller has allocated.
main:   li    $a0, 2
        jal   f
        li    $v0, 10
        syscall
f:      sw    $ra, 0($sp)
        jal   g
        lw    $ra, 0($sp)
        jr    $ra
g:      jr    $ra
